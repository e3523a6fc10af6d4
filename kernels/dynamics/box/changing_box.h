/* A box that changes within a batch. Its list lives in a fixed box that is a little smaller, where
   no two atoms are further apart than they really are. */

/* A coupling that would strain the box by more than this stops the run. */
#define STRAIN_LIMIT 0.125f

/* Six numbers in the order of BoxMatrix. */
typedef struct SymmetricTensor {
  float at[6];
} SymmetricTensor;

FUNCTION BoxMatrix box_matrix_from(SymmetricTensor six) {
  const BoxMatrix matrix = {six.at[0], six.at[1], six.at[2], six.at[3], six.at[4], six.at[5]};
  return matrix;
}

FUNCTION SymmetricTensor product_of(BoxMatrix a, BoxMatrix b) {
  const SymmetricTensor product = {
      {a.xx * b.xx, a.yy * b.yy, a.zz * b.zz, fma(a.xy, b.yy, a.xx * b.xy),
       fma(a.xz, b.zz, fma(a.xy, b.yz, a.xx * b.xz)), fma(a.yz, b.zz, a.yy * b.yz)}};
  return product;
}

FUNCTION BoxMatrix scaled_edges(GLOBAL const DynamicsRecord* dynamics, float scale) {
  SymmetricTensor box;
  for (u32 n = 0u; n < 6u; ++n) box.at[n] = (float)dynamics->edges[n] * scale;
  return box_matrix_from(box);
}

FUNCTION float volume_of(GLOBAL const DynamicsRecord* dynamics) {
  const BoxMatrix box = scaled_edges(dynamics, 0x1p-32f);
  return box.xx * box.yy * box.zz * dynamics->volume_share;
}

/* The host calls this too, so a resumed run has the same floats. */
FUNCTION void follow_edges(GLOBAL Replica* replica, GLOBAL const DynamicsRecord* dynamics) {
  replica->box = scaled_edges(dynamics, 0x1p-64f);
  replica->drift = inverse_of(scaled_edges(dynamics, 0x1p-32f), dynamics->half_step * 0x1p64f);
}

/* Of the lattice vectors that could be shorter than twice the box's yy and zz. */
FUNCTION float shortest_vector2(BoxMatrix box) {
  const float per_a = reciprocal(box.xx), rows = nearest_whole(box.yz * reciprocal(box.yy));
  float least = box.xx * box.xx;
  for (u32 n = 0u; n < 6u; ++n) {
    const Vector counts = {0.0f, n == 5u ? 1.0f : (float)n - 2.0f - rows, n == 5u ? 0.0f : 1.0f};
    Vector v = transform(box, 1u, counts);
    v.x = fnma(nearest_whole(v.x * per_a), box.xx, v.x);
    least = choose(norm2(v) < least, norm2(v), least);
  }
  return least;
}

/* Whether the cutoff is within half of every width, or else within the host's longest_cutoff_in if
   the forces can search for the nearest image. */
FUNCTION bool holds_cutoff(BoxMatrix box, float cutoff, u32 searches_images) {
  if (!(box.xx > 0.0f && box.yy > 0.0f && box.zz > 0.0f)) return false;
  const BoxMatrix rows = inverse_of(box, 2.0f * cutoff);
  const Vector x = {rows.xx, rows.xy, rows.xz};
  const Vector y = {0.0f, rows.yy, rows.yz};
  if (norm2(x) <= 1.0f && norm2(y) <= 1.0f && rows.zz <= 1.0f) return true;
  return searches_images && cutoff <= 0.9f * box.yy && cutoff <= 0.9f * box.zz &&
         cutoff * cutoff <= 0.4999f * 0.4999f * shortest_vector2(box);
}

/* With F the map from the list's box to the true one, |F d| >= d.F d / |d|, and Gershgorin's discs
   bound the symmetric part of F. The margin covers the rounding of a box of any allowed skew. */
FUNCTION bool list_box_is_smaller(BoxMatrix box, BoxMatrix list_inverse) {
  const BoxMatrix f = box_matrix_from(product_of(box, list_inverse));
  const float xy = magnitude(f.xy), xz = magnitude(f.xz), yz = magnitude(f.yz);
  const float least = 1.0f + 0x1p-11f;
  return fnma(0.5f, xy + xz, f.xx) > least && fnma(0.5f, xy + yz, f.yy) > least &&
         fnma(0.5f, xz + yz, f.zz) > least;
}

/* A little past half, so that a tilt that hovers there does not flip to and fro. */
FUNCTION bool leans_too_far(i64 tilt, i64 edge) {
  return (tilt < 0 ? -tilt : tilt) > (edge >> 1) + (edge >> 6);
}

FUNCTION bool box_has_failed(GLOBAL const Replica* replica, GLOBAL const DynamicsRecord* dynamics) {
  return replica->flags.culprits[dynamics->box_fault] != NEVER;
}

/* After a change of the edges, for the step that is `elapsed` into the batch. */
FUNCTION void adopt_edges(GLOBAL Replica* replica, GLOBAL const DynamicsRecord* dynamics,
                          u32 elapsed) {
  for (u32 n = 0u; n < 6u; ++n) {
    if (!(magnitude((float)dynamics->edges[n]) < EDGE_LIMIT)) {
      report_fault(replica, dynamics->box_fault, BOX_TOO_LARGE, elapsed);
      return;
    }
  }
  if (!holds_cutoff(scaled_edges(dynamics, 0x1p-32f), dynamics->cutoff,
                    dynamics->searches_images)) {
    report_fault(replica, dynamics->box_fault, BOX_COLLAPSED, elapsed);
    return;
  }
  follow_edges(replica, dynamics);
  if (!list_box_is_smaller(replica->box, dynamics->list_inverse))
    atomic_lower(&replica->flags.strained_at, elapsed);
  for (u32 n = 3u; n < 6u; ++n) {
    if (has_bit(dynamics->flippable, n) &&
        leans_too_far(dynamics->edges[n], dynamics->edges[n == 5u ? 1u : 0u]))
      atomic_lower(&replica->flags.refit_at, elapsed);
  }
}

/* exp(sign * strain) - 1, where the strain along an edge is a logarithm. */
FUNCTION BoxMatrix scaling_less_one(SymmetricTensor strain, float sign) {
  for (u32 n = 0u; n < 6u; ++n)
    strain.at[n] = n < 3u ? exponential_less_one(sign * strain.at[n]) : sign * strain.at[n];
  return box_matrix_from(strain);
}

/* Positions are fractions, so the atoms follow. */
FUNCTION void strain_box(GLOBAL Replica* replica, GLOBAL DynamicsRecord* dynamics,
                         SymmetricTensor strain, u32 elapsed) {
  if (box_has_failed(replica, dynamics)) return;
  for (u32 n = 0u; n < 6u; ++n) {
    if (!(magnitude(strain.at[n]) < STRAIN_LIMIT)) {
      report_fault(replica, dynamics->box_fault, BOX_TOO_FAST, elapsed);
      return;
    }
  }
  const SymmetricTensor change =
      product_of(scaling_less_one(strain, 1.0f), scaled_edges(dynamics, 1.0f));
  for (u32 n = 0u; n < 6u; ++n) dynamics->edges[n] += round_to_i64(change.at[n]);
  adopt_edges(replica, dynamics, elapsed);
}

/* Pressure times volume. `totals` are those of the replica. The virial counts each pair twice. */
FUNCTION SymmetricTensor stress_in(GLOBAL const i64* totals, GLOBAL const DynamicsRecord* dynamics,
                                   float tail, bool with_kinetic) {
  const float of_tail = tail * reciprocal(volume_of(dynamics));
  SymmetricTensor stress;
  for (u32 n = 0u; n < 6u; ++n) {
    const float kinetic = with_kinetic ? total_in(totals, TOTAL_KINETIC + n) : 0.0f;
    stress.at[n] = fma(fma(0.5f, total_in(totals, TOTAL_VIRIAL + n), kinetic),
                       dynamics->energy_quantum, n < 3u ? of_tail : 0.0f);
  }
  return stress;
}

/* The mean over an element's partners, less the target. */
FUNCTION float excess_pressure(SymmetricTensor stress, u32 partners, float target, float volume) {
  float sum = 0.0f;
  float count = 0.0f;
  for (u32 n = 0u; n < 6u; ++n) {
    if (!has_bit(partners, n)) continue;
    sum += stress.at[n];
    count += 1.0f;
  }
  return fms(sum, reciprocal(count * volume), target);
}
