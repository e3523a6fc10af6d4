/* What the formulas of learned potentials share. They work on `real`, and on a back end's
   Environment. SIZE(name) is a size of the model, which a GPU's program knows as a literal.
   FOR_PART loops over a part of a range whose whole is such a size. */

FUNCTION u32 start_of_element(const Environment* around, u32 range, u32 element) {
  return element > 0u ? end_of_element(around, range, element - 1u) : 0u;
}

/* Takes one part of the gradient of the atom's energy by a neighbour. */
FUNCTION void give_gradient(Environment* around, const Neighbor* neighbor, Vector gradient) {
  if (around->actions & CAP_FORCES) cap_gradient(&gradient, &around->totals);
  if (around->actions & TALLY) add_to_virial(neighbor->offset, gradient, &around->totals);
  scatter(around, neighbor, gradient);
}

FUNCTION void fill_with_zeros(real* values, u32 count) {
  UNROLLED
  for (u32 n = 0u; n < count; ++n) values[n] = R(0.0f);
}

/* The sum of the values times a row's numbers, from its number `first` on. */
FUNCTION real series_sum(GLOBAL const Cubic* row, u32 first, const real* values, u32 count) {
  real sum = R(number_at(row, first)) * values[0];
  UNROLLED
  for (u32 k = 1u; k < count; ++k) sum = fma(R(number_at(row, first + k)), values[k], sum);
  return sum;
}

/* How much of a width is left before its end, held from 0 to 1. */
FUNCTION real part_left(real r, float end, float inverse_width) {
  return lesser(greater((R(end) - r) * R(inverse_width), R(0.0f)), R(1.0f));
}

/* Half a period of a cosine, which falls from 1 to exactly 0 as the part that is left does. */
FUNCTION Curve cosine_fall(real left, float inverse_width) {
  const real sine = quarter_sine(left);
  Curve fall = {sine * sine, R(-3.14159265f * inverse_width) * sine * quarter_sine(R(1.0f) - left)};
  return fall;
}
