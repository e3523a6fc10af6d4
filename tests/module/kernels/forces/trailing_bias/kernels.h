/* A spring on the distance r of two atoms, u = k (r - c)^2 / 2, whose centre c trails behind that
   distance: each step moves it a part of the way to r. */

typedef struct TrailingBias {
  u32 ids[2];
  float stiffness; /* in force quanta per length */
  float start;     /* of the centre */
  float rate;
} TrailingBias;

typedef struct TrailingCentre {
  float offset; /* from the start */
  u32 unused;
} TrailingCentre;

/* Centres are reported in this part of a length. */
#define CENTRE_QUANTUM 0x1p-24f

/* An item is an atom. The rank that owns one of the two leaves its position in `ends`, and one more
   than its slot in `owned`. Both begin as zeros. */
KERNEL void find_ends(WORK_ITEM MOTION_PARAMETERS, TrailingBias bias, OUT(Position, ends),
                      OUT(u32, owned)) {
  GLOBAL const Replica* replica = replicas + REPLICA;
  const u32 slot = replica->first_slot + ITEM;
  if (ITEM >= replica->atoms || holds_a_ghost(replica, references, slot)) return;
  for (u32 end = 0u; end < 2u; ++end) {
    if (fine_positions[slot].id != bias.ids[end]) continue;
    ends[2u * REPLICA + end] = positions[slot];
    owned[2u * REPLICA + end] = slot + 1u;
  }
}

/* One item does it all, on every rank alike. */
KERNEL void pull_ends(WORK_ITEM MOTION_PARAMETERS, TrailingBias bias, IN(Position, ends),
                      IN(u32, owned), OUT(TrailingCentre, centres), ForcePass pass,
                      TALLY_PARAMETERS) {
  if (ITEM > 0u) return;
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL TrailingCentre* centre = centres + REPLICA;
  const Vector d = separation(replica->box, 1u, ends[2u * REPLICA], ends[2u * REPLICA + 1u]);
  const float r = square_root(apart(norm2(d)));
  if (pass.new_step) centre->offset += bias.rate * (r - bias.start - centre->offset);

  const float stretch = r - bias.start - centre->offset;
  const float force_over_r = -bias.stiffness * stretch * reciprocal(r);
  const float energy = 0.5f * bias.stiffness * stretch * stretch * replica->energy_scale;
  if (!within_force_limit(times(force_over_r, d), 0u)) {
    report_fault(replica, pass.fault, bias.ids[0], pass.elapsed);
    return;
  }
  const Force force = rounded_force(times(force_over_r, d));
  for (u32 end = 0u; end < 2u; ++end) {
    const u32 after = owned[2u * REPLICA + end];
    if (after == 0u) continue;
    add_force(forces + after - 1u, end == 0u ? force : negated_force(force));
    if (pass.actions & TALLY_SHARES) energies[after - 1u] += energy;
  }

  /* The totals of energy and virial are twice the true ones. Only the first rank counts them. */
  if (!(pass.actions & TALLY) || replica->role == ROLE_OTHER) return;
  const u32 totals = REPLICA * pass.total_count;
  add_term(stripes, totals + TOTAL_ENERGY + pass.entry, 0u, 2.0f * energy);
  add_to_tensor(stripes, totals + TOTAL_VIRIAL, 0u,
                plus_outer_product(empty_tensor(), 2.0f * force_over_r * replica->energy_scale, d));
  add_term(stripes, totals + pass.first_quantity, 0u,
           (bias.start + centre->offset) * (1.0f / CENTRE_QUANTUM));
}
