/* The screening of a bond by the atoms near it, after Baskes, Mater. Chem. Phys. 50, 152 (1997). An
   atom k between the ends of the bond ij lies on an ellipse through them, whose axes have the
   squared ratio C. It leaves the bond the factor f((C - C_min) / (C_max - C_min)). */

/* A bond that is screened further counts as broken, so that products stay normal numbers. */
#define LEAST_SCREENING 0x1p-40f

/* f(x) = (1 - (1 - x)^4)^2, for x from 0 to 1, in a form that keeps its digits near 0. */
FUNCTION Curve meam_step(real x) {
  const real rest = R(1.0f) - x;
  const real root = x * (R(1.0f) + rest) * fma(rest, rest, R(1.0f));
  Curve step = {root * root, R(8.0f) * root * (rest * rest * rest)};
  return step;
}

/* C is `above` over `below`. It takes no division to tell where C lies, and most atoms need no
 * more. */
typedef struct Ellipse {
  real dot, above, below;
  Mask screens, partly;
} Ellipse;

/* The bond's own neighbour does not screen it, and nor does an offset of zero. */
FUNCTION Ellipse ellipse_through(Vector bond, real bond2, Vector other, MeamScreen limits) {
  Ellipse e;
  e.dot = dot_product(bond, other);
  e.above = fms(bond2, norm2(other), e.dot * e.dot);
  e.below = e.dot * (bond2 - e.dot);
  e.screens = both(e.below > R(0x1p-40f), e.above < R(limits.most) * e.below);
  e.partly = both(e.screens, e.above > R(limits.least) * e.below);
  return e;
}

FUNCTION Curve screening_step(real c, MeamScreen limits) {
  return meam_step(
      lesser(greater((c - R(limits.least)) * R(limits.inverse_width), R(0.0f)), R(1.0f)));
}

/* Returns the product of all factors, or zero where the bond is not `inside` the cutoff. It is
   under 1 if any atom screens the bond at all. `limits` is by the element of that atom. */
FUNCTION real bond_screening(const Environment* around, const Vector* offsets, Vector bond,
                             Mask inside, GLOBAL const MeamScreen* limits) {
  const real bond2 = norm2(bond);
  real screening = choose(inside, R(1.0f), R(0.0f));
  u32 k = 0u;
  ROLLED
  for (u32 element = 0u; element < around->elements; ++element) {
    const MeamScreen own = limits[element];
    IN_PAIRS
    for (const u32 end = end_of_element(around, OUTER_RANGE, element); k < end; ++k) {
      Ellipse e = ellipse_through(bond, bond2, offsets[k], own);
      const Mask partly = both(e.partly, screening > R(0.0f));
      real screened = R(0.0f);
      if (any_of(partly)) {
        const real factor =
            screening_step(e.above * reciprocal(choose(partly, e.below, R(1.0f))), own).value;
        screened = screening * lesser(factor, R(0x1.fffffep-1f));
        screened = choose(both(partly, screened > R(LEAST_SCREENING)), screened, R(0.0f));
      }
      screening = choose(e.screens, screened, screening);
      if (!any_of(screening > R(0.0f))) return screening;
    }
  }
  return screening;
}

/* `energy` is the slope of the atom's energy by the logarithm of the bond's screening. Adds to the
   gradients of the atoms that screen it, and returns the gradient by the bond's own neighbour. */
FUNCTION Vector screening_gradients(const Environment* around, const Vector* offsets, Vector bond,
                                    Mask screened, real energy, GLOBAL const MeamScreen* limits,
                                    Vector* gradients) {
  const real bond2 = norm2(bond);
  Vector sum = {R(0.0f), R(0.0f), R(0.0f)};
  u32 k = 0u;
  ROLLED
  for (u32 element = 0u; element < around->elements; ++element) {
    const MeamScreen own = limits[element];
    ROLLED
    for (const u32 end = end_of_element(around, OUTER_RANGE, element); k < end; ++k) {
      Vector other = offsets[k];
      Ellipse e = ellipse_through(bond, bond2, other, own);
      const Mask partly = both(e.partly, screened);
      if (!any_of(partly)) continue;
      const real inverse = reciprocal(choose(partly, e.below, R(1.0f)));
      const real c = e.above * inverse;
      Curve step = screening_step(c, own);
      const real by_c = energy * R(own.inverse_width) * step.slope *
                        reciprocal(choose(partly, step.value, R(1.0f)));
      const real factor = choose(partly, by_c * inverse, R(0.0f));
      const real twice_dot = e.dot + e.dot;
      const real by_dot = factor * fms(c, twice_dot - bond2, twice_dot);
      sum = plus_times(plus_times(sum, (factor + factor) * fnma(c, e.dot, norm2(other)), bond),
                       by_dot, other);
      gradients[k] =
          plus_times(plus_times(gradients[k], (factor + factor) * bond2, other), by_dot, bond);
    }
  }
  return sum;
}
