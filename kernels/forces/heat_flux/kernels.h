/* The part of the heat flux that each atom's own energy and virial give: (e + W) v. Those shares
   are doubled, and so is the total. */
KERNEL void sum_heat_flux(WORK_ITEM IN(Replica, replicas), IN(Velocity, velocities),
                          TALLY_PARAMETERS, u32 total_count) {
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM;
  const Velocity stored = velocities[slot];
  if (is_ghost(stored)) return;
  const Vector v = {stored.x, stored.y, stored.z};
  const float e = fma(stored.mass * replica->kinetic_scale, norm2(v), energies[slot]);
  const BoxMatrix w = virials[slot];
  const Vector x = {w.xx + e, w.xy, w.xz}, y = {w.xy, w.yy + e, w.yz}, z = {w.xz, w.yz, w.zz + e};
  const u32 first = REPLICA * total_count + TOTAL_HEAT_FLUX;
  add_term(stripes, first, slot, dot_product(x, v));
  add_term(stripes, first + 1u, slot, dot_product(y, v));
  add_term(stripes, first + 2u, slot, dot_product(z, v));
}
