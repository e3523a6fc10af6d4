/* The nudged elastic band, with the tangent of Henkelman and Jonsson, J. Chem. Phys. 113, 9978
   (2000), and the climbing image of Henkelman, Uberuaga and Jonsson, ibid. 9901. Along the tangent,
   an image feels only its springs. The climbing one feels the reverse of the true force instead.
   The two ends feel their true forces, and so relax to their minima.

   `path` has each atom's displacement from the first image as it began, by id from the replica's
   first slot. So no box enters. */

typedef struct ALIGNED(16) Displacement {
  float x, y, z, unused;
} Displacement;

/* These take the place of the kinetic tensor. A is the way to the next image, B is that from the
   previous one, and F is the force. */
enum BandTotal { BAND_AA, BAND_AB, BAND_BB, BAND_FA, BAND_FB };
/* In those totals, a length counts in 2^-16. */
#define BAND_SCALE 0x1p16f

#define BAND_PARAMETERS \
  MOTION_PARAMETERS, DYNAMICS_PARAMETERS, IN(Fire, fires), OUT(Displacement, path)

FUNCTION bool is_inner_image(BandImage band) {
  return band.previous != NEVER && band.next != NEVER;
}

FUNCTION Vector way_along(GLOBAL const Replica* replicas, GLOBAL const Displacement* path, u32 from,
                          u32 to, u32 id) {
  const Displacement a = path[replicas[from].first_slot + id],
                     b = path[replicas[to].first_slot + id];
  const Vector way = {b.x - a.x, b.y - a.y, b.z - a.z};
  return times(BAND_SCALE, way);
}

/* An item takes every `items`-th atom. */
KERNEL void sum_band(WORK_ITEM BAND_PARAMETERS, u32 total_count, u32 items) {
  const BandImage band = fires[REPLICA].band;
  if (ITEM >= items || !is_inner_image(band)) return;
  LongSum sums[5];
  for (u32 n = 0u; n < 5u; ++n) sums[n] = empty_sum();
  for (u32 atom = ITEM; atom < replicas[REPLICA].atoms; atom += items) {
    const u32 slot = replicas[REPLICA].first_slot + atom, id = fine_positions[slot].id;
    const Vector a = way_along(replicas, path, REPLICA, band.next, id);
    const Vector b = way_along(replicas, path, band.previous, REPLICA, id);
    const Vector f = free_force(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, REPLICA, slot);
    sums[BAND_AA] = plus_term(sums[BAND_AA], norm2(a));
    sums[BAND_AB] = plus_term(sums[BAND_AB], dot_product(a, b));
    sums[BAND_BB] = plus_term(sums[BAND_BB], norm2(b));
    sums[BAND_FA] = plus_term(sums[BAND_FA], dot_product(f, a));
    sums[BAND_FB] = plus_term(sums[BAND_FB], dot_product(f, b));
  }
  for (u32 n = 0u; n < 5u; ++n) add_to_total(stripes, REPLICA * total_count + n, ITEM, sums[n]);
}

/* Returns twice an image's energy in quanta, modulo 2^64. Differences of those are exact. */
FUNCTION u64 image_energy(GLOBAL const DynamicsRecord* dynamics_records, GLOBAL const i64* sample,
                          u32 total_count, u32 first_quantity, u32 image) {
  GLOBAL const u64* words = (GLOBAL const u64*)sample;
  u64 sum = 0u;
  for (u32 n = image * total_count + TOTAL_ENERGY; n < image * total_count + first_quantity; ++n)
    sum += (words[2u * n] << 32) + words[2u * n + 1u];
  const u32 fields[3] = {TOTAL_WALLS, TOTAL_RESTRAINTS, TOTAL_INDENTER};
  for (u32 field = 0u; field < 3u; ++field) {
    const u32 n = dynamics_records[image].first_total + fields[field];
    sum += 2u * ((words[2u * n] << 32) + words[2u * n + 1u]);
  }
  return sum;
}

/* Finds an image's tangent, and from that its nudge. */
KERNEL void aim_band(WORK_ITEM IN(DynamicsRecord, dynamics_records), GLOBAL Fire* fires,
                     IN(i64, sample), u32 total_count, u32 first_quantity) {
  if (ITEM > 0u || !is_inner_image(fires[REPLICA].band)) return;
  GLOBAL BandImage* band = &fires[REPLICA].band;
  const u64 own = image_energy(dynamics_records, sample, total_count, first_quantity, REPLICA);
  float rise_ahead = 0.0f, rise_behind = 0.0f;
  bool climbs = band->climb == CLIMBS_NOW, passed = false;
  for (u32 image = band->first; image != NEVER; image = fires[image].band.next) {
    const i64 rise =
        (i64)(image_energy(dynamics_records, sample, total_count, first_quantity, image) - own);
    if (image == band->next) rise_ahead = (float)rise;
    if (image == band->previous) rise_behind = (float)rise;
    /* Of images that are equally high, the first climbs. */
    passed = passed || image == REPLICA;
    climbs = climbs && (rise < 0 || (rise == 0 && passed));
  }

  /* The tangent points to the higher neighbour. At an extremum it leans to the higher one. */
  float ahead = choose(rise_ahead > 0.0f, 1.0f, 0.0f), behind = 1.0f - ahead;
  if ((rise_ahead > 0.0f) == (rise_behind > 0.0f)) {
    const float more = greater(magnitude(rise_ahead), magnitude(rise_behind)) + 1.0f;
    const float less =
        (lesser(magnitude(rise_ahead), magnitude(rise_behind)) + 1.0f) * reciprocal(more);
    ahead = choose(rise_ahead > rise_behind, 1.0f, less);
    behind = choose(rise_ahead > rise_behind, less, 1.0f);
  }
  GLOBAL const i64* totals = sample + 2u * REPLICA * total_count;
  const float aa = total_in(totals, BAND_AA) + 1.0f, bb = total_in(totals, BAND_BB) + 1.0f;
  const float length2 = greater(
      fma(ahead, fma(ahead, aa, 2.0f * behind * total_in(totals, BAND_AB)), behind * behind * bb),
      1.0f);
  const float inverse = reciprocal(square_root(length2));
  const float along =
      fma(ahead, total_in(totals, BAND_FA), behind * total_in(totals, BAND_FB)) * inverse;
  const float stretch = (square_root(aa) - square_root(bb)) * (1.0f / BAND_SCALE);
  const float nudge = (climbs ? -2.0f * along : fms(band->spring, stretch, along)) * inverse;
  band->ahead = without_creep(nudge * ahead);
  band->behind = without_creep(nudge * behind);
}

KERNEL void nudge_band(WORK_ITEM BAND_PARAMETERS) {
  const BandImage band = fires[REPLICA].band;
  if (ITEM >= replicas[REPLICA].atoms || !is_inner_image(band)) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM, id = fine_positions[slot].id;
  const Vector nudge = kicked(times(band.ahead, way_along(replicas, path, REPLICA, band.next, id)),
                              way_along(replicas, path, band.previous, REPLICA, id), band.behind);
  forces[slot] = force_sum(forces[slot], rounded_force(no_longer_than(nudge, CAPPED_FORCE_LIMIT)));
}

/* Follows `descend`, whose move is a multiple of the velocity. */
KERNEL void follow_band(WORK_ITEM BAND_PARAMETERS) {
  GLOBAL const Fire* fire = fires + REPLICA;
  if (ITEM >= replicas[REPLICA].atoms || fire->converged) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  const float move = fire->timestep * fire->unit_move;
  const Velocity v = velocities[slot];
  GLOBAL Displacement* own = path + replicas[REPLICA].first_slot + fine_positions[slot].id;
  own->x = without_creep(fma(move, v.x, own->x));
  own->y = without_creep(fma(move, v.y, own->y));
  own->z = without_creep(fma(move, v.z, own->z));
}
