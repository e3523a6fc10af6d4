/* Between atoms and the mesh. Each device has its own loops over it, with the same arithmetic. */

/* A cardinal B-spline of order 5, at the points from `first` on. */
typedef struct Spline {
  u32 first;
  float weights[SPLINE_ORDER], slopes[SPLINE_ORDER];
} Spline;

FUNCTION float inner_weight(float t) {
  return fma(fma(fma(fma(-1.0f / 6, t, 1.0f / 6), t, 0.25f), t, 1.0f / 6), t, 1.0f / 24);
}
FUNCTION float inner_slope(float t) {
  return fma(fma(fma(-2.0f / 3, t, 0.5f), t, 0.5f), t, 1.0f / 6);
}

FUNCTION u32 point_before(u32 fraction, u32 points) { return (u32)((u64)fraction * points >> 32); }

FUNCTION Spline spline_at(u32 fraction, u32 points) {
  const float t = (float)(i32)(fraction * points >> 8) * 0x1p-24f;
  const float u = 1.0f - t, t2 = t * t, u2 = u * u;
  const float s = t - 0.5f, s2 = s * s;
  /* The small addend keeps a product of three weights from being subnormal. */
  const Spline spline = {point_before(fraction, points),
                         {fma(u2 * (1.0f / 24), u2, 0x1p-32f), inner_weight(u),
                          fma(fma(0.25f, s2, -0.625f), s2, 115.0f / 192), inner_weight(t),
                          fma(t2 * (1.0f / 24), t2, 0x1p-32f)},
                         {u2 * u * (-1.0f / 6), -inner_slope(u), s * (s2 - 1.25f), inner_slope(t),
                          t2 * t * (1.0f / 6)}};
  return spline;
}

/* An atom leaves its rank's brick only by outrunning the list. Then the batch is replayed. */
FUNCTION u32 point_in_brick(u32 point, BrickAxis axis, u32 points) {
  const u32 own = point < axis.first ? point + points - axis.first : point - axis.first;
  return own < axis.starts ? own : 0u;
}

FUNCTION Spline spline_in_brick(u32 fraction, BrickAxis axis, u32 points) {
  Spline spline = spline_at(fraction, points);
  spline.first = point_in_brick(spline.first, axis, points);
  return spline;
}

FUNCTION u32 nth_point(Spline spline, u32 n, u32 points) {
  return spline.first + n < points ? spline.first + n : spline.first + n - points;
}

/* A point's charge, with that of its image past the end of the row. */
FUNCTION u32 charge_at(GLOBAL const i32* row, u32 point, u32 points) {
  return (u32)row[point] + (point < SPLINE_ORDER - 1u ? (u32)row[points + point] : 0u);
}

/* Its top bit is set if the charge is beyond MESH_LIMIT. */
FUNCTION u32 overflow_of(u32 charge) { return charge + MESH_LIMIT; }

FUNCTION void check_overflow(GLOBAL Replica* replica, u32 overflows, ForcePass pass) {
  if (overflows >= 0x80000000u) report_fault(replica, pass.fault, 0u, pass.elapsed);
}

FUNCTION void put_potential(GLOBAL float* row, u32 point, u32 points, float value) {
  row[point] = value;
  if (point < SPLINE_ORDER - 1u) row[points + point] = value;
}

/* In length per box vector. */
FUNCTION BoxMatrix box_of(GLOBAL const Replica* replica) {
  const BoxMatrix small = replica->box;
  const BoxMatrix box = {small.xx * 0x1p32f, small.yy * 0x1p32f, small.zz * 0x1p32f,
                         small.xy * 0x1p32f, small.xz * 0x1p32f, small.yz * 0x1p32f};
  return box;
}

FUNCTION BoxMatrix inverse_box_of(GLOBAL const Replica* replica) {
  return inverse_of(box_of(replica), 1.0f);
}

FUNCTION float strength_in(BoxMatrix box, MeshShape mesh) {
  return mesh.strength * reciprocal(3.14159265f * box.xx * box.yy * box.zz);
}

/* `parts` are the six of a line's ModeVirial. Only half the modes along x are kept, so all but the
   first count twice. */
FUNCTION TensorSum plus_line(TensorSum sum, GLOBAL const Replica* replica, MeshShape mesh,
                             u32 along_x, const float* parts) {
  const float scale =
      (along_x > 0u ? 1.0f : 0.5f) * replica->energy_scale * reciprocal(mesh.charge_scale);
  sum.xx = plus_term(sum.xx, scale * parts[0]);
  sum.yy = plus_term(sum.yy, scale * parts[1]);
  sum.zz = plus_term(sum.zz, scale * parts[2]);
  sum.xy = plus_term(sum.xy, scale * parts[3]);
  sum.xz = plus_term(sum.xz, scale * parts[4]);
  sum.yz = plus_term(sum.yz, scale * parts[5]);
  return sum;
}

/* For each of an atom's points along x: the potential summed over y and z with the weights, with
   the slopes along y, and with those along z. */
typedef struct Columns {
  float value[SPLINE_ORDER], y[SPLINE_ORDER], z[SPLINE_ORDER];
} Columns;

/* A unit of charge_of has the energy `value` there, in force quanta times length. */
typedef struct MeshPotential {
  float value;
  Vector gradient;
} MeshPotential;

/* `inverse` is that of the box. */
FUNCTION MeshPotential potential_from(BoxMatrix inverse, MeshShape mesh, Spline x,
                                      const Columns* columns) {
  float value = 0.0f;
  Vector slopes = {0.0f, 0.0f, 0.0f};
  UNROLLED
  for (u32 i = 0u; i < SPLINE_ORDER; ++i) {
    value = fma(x.weights[i], columns->value[i], value);
    slopes.x = fma(x.slopes[i], columns->value[i], slopes.x);
    slopes.y = fma(x.weights[i], columns->y[i], slopes.y);
    slopes.z = fma(x.weights[i], columns->z[i], slopes.z);
  }
  const Vector by_fraction = {slopes.x * (float)mesh.x, slopes.y * (float)mesh.y,
                              slopes.z * (float)mesh.z};
  const MeshPotential here = {value, transform_back(inverse, by_fraction)};
  return here;
}

FUNCTION WideSum mesh_share(GLOBAL const Replica* replica, BoxMatrix inverse, MeshShape mesh,
                            Position self, Spline x, const Columns* columns) {
  const MeshPotential here = potential_from(inverse, mesh, x, columns);
  const Vector force = times(-charge_of(self, mesh.charge_bits), here.gradient);
  WideSum sum = empty_wide_sum();
  sum.out_of_range = !within_force_limit(force, 0u);
  if (!sum.out_of_range) sum.force = rounded_force(force);
  sum.energy =
      plus_term(sum.energy, charge_of(self, mesh.charge_bits) * here.value * replica->energy_scale);
  return sum;
}
