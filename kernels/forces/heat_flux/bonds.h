/* The heat that a many-body bond carries. If g is the gradient of atom i's energy by its neighbour
   j at the offset d, the bond adds -d (g . v_j) to the heat flux (Fan and others, Phys. Rev. B 92,
   094301, 2015). The atom's virial gives -d (g . v_i), so only the difference is summed here. It
   takes the place of the atom's force, in a pass of its own. */

/* A GPU's program has this code only if its run measures the heat flux. */
#ifdef WITH_HEAT_FLUX
#define SUMS_HEAT_FLUX(actions) (((actions)&SUM_HEAT_FLUX) != 0u)
#else
#define SUMS_HEAT_FLUX(actions) false
#endif

FUNCTION void carry_heat(WideSum* sum, Vector offset, Vector gradient, Velocity own,
                         Velocity other) {
  const Vector closing = {own.x - other.x, own.y - other.y, own.z - other.z};
  take_gradient(sum, times(dot_product(gradient, closing), offset), CAP_FORCES);
}

/* Like the virial, the total is doubled. */
FUNCTION void finalize_heat_flux(GLOBAL const Replica* replicas, GLOBAL i64* stripes,
                                 ForcePass pass, u32 replica_number, u32 slot, WideSum sum) {
  const u32 first = replica_number * pass.total_count + TOTAL_HEAT_FLUX;
  const float scale = 2.0f * replicas[replica_number].energy_scale;
  add_term(stripes, first, slot, scale * (float)sum.force.x);
  add_term(stripes, first + 1u, slot, scale * (float)sum.force.y);
  add_term(stripes, first + 2u, slot, scale * (float)sum.force.z);
}
