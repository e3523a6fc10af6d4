/* For a potential that gives an atom's energy, and its gradient along the bond to each neighbour.
 */

typedef struct BondTotals {
  real energy;
  real capped;             /* 1 if a gradient was */
  Vector diagonal, shears; /* of the virial: xx, yy, zz and xy, xz, yz */
} BondTotals;

FUNCTION BondTotals no_bond_totals(void) {
  const real zero = R(0.0f);
  BondTotals totals = {zero, zero, {zero, zero, zero}, {zero, zero, zero}};
  return totals;
}

/* Scales a gradient down as capped_force does its largest component, if it is a number. */
FUNCTION void cap_gradient(Vector* g, BondTotals* totals) {
  const real most = greater(magnitude(g->z), greater(magnitude(g->y), magnitude(g->x)));
  const Mask over = both(most > R(FORCE_CAP), most < R(0x1p100f));
  const real scale = choose(over, capped_force(most) * reciprocal(most), R(1.0f));
  g->x = scale * g->x;
  g->y = scale * g->y;
  g->z = scale * g->z;
  totals->capped = choose(over, R(1.0f), totals->capped);
}

/* The sum over the bonds of r f is symmetric, since turning them all changes no energy. */
FUNCTION void add_to_virial(Vector offset, Vector gradient, BondTotals* totals) {
  totals->diagonal.x = fnma(offset.x, gradient.x, totals->diagonal.x);
  totals->diagonal.y = fnma(offset.y, gradient.y, totals->diagonal.y);
  totals->diagonal.z = fnma(offset.z, gradient.z, totals->diagonal.z);
  totals->shears.x = fnma(offset.x, gradient.y, totals->shears.x);
  totals->shears.y = fnma(offset.x, gradient.z, totals->shears.y);
  totals->shears.z = fnma(offset.y, gradient.z, totals->shears.z);
}
