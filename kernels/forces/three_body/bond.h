/* What the potentials share in which an atom's energy is a function of all its bonds. They take the
   bonds in the order of the neighbours' ids, so their float sums are the same everywhere. Each
   gives the atom's energy, and adds to each bond the gradient by that neighbour's position. */

typedef struct Bond {
  Vector unit; /* toward the neighbour */
  real length, inverse_length;
  real element;
  Vector gradient;
  real first, second; /* for the formula to keep things in */
} Bond;

/* A separation of zero fills a place where there is no bond. That gets a length beyond any cutoff,
   so all its terms are zero, and leave the bits of every sum as they are. */
FUNCTION Bond bond_along(Vector d, real element) {
  const real r2 = norm2(d);
  const real length = square_root(choose(r2 > R(0.0f), apart(r2), R(0x1p80f)));
  const real inverse = reciprocal(length);
  const real zero = R(0.0f);
  Bond bond = {{d.x * inverse, d.y * inverse, d.z * inverse},
               length,
               inverse,
               element,
               {zero, zero, zero},
               zero,
               zero};
  return bond;
}

/* The triplets that begin with one atom's element. */
typedef struct Triplets {
  u32 elements;
  GLOBAL const Cubic* parts;
  real first;   /* the biased number of the first part */
  Triplet only; /* if there is one element */
} Triplets;

FUNCTION Triplets triplets_for(real element, u32 elements, GLOBAL const Triplet* all,
                               Triplet first) {
  Triplets triplets = {elements, (GLOBAL const Cubic*)all,
                       fma(element, R((float)(TRIPLET_PARTS * elements * elements)), R(INDEX_BIAS)),
                       first};
  return triplets;
}

FUNCTION Cubics triplet_part(const Triplets* t, real j, real k, u32 part) {
  if (t->elements > 1u)
    return cubic_at(t->parts,
                    fma(fma(j, R((float)t->elements), k), R((float)TRIPLET_PARTS), t->first), part);
  Cubics four = {R(t->only.parts[part][0]), R(t->only.parts[part][1]), R(t->only.parts[part][2]),
                 R(t->only.parts[part][3])};
  return four;
}

/* Adds so much along the bond, and so much of another vector. */
FUNCTION void add_gradient(Bond* bond, real along, real across, Vector other) {
  bond->gradient = plus_times(plus_times(bond->gradient, along, bond->unit), across, other);
}

/* Past this, exponents are held, so that products of exponentials stay normal numbers. */
#define LARGEST_EXPONENT 36.0f
