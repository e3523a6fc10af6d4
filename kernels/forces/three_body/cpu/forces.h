/* Forces from a potential of bonds, with an atom in each lane. */

// clang-format off
#include "math/logarithm.h"
#include "forces/three_body/styles.h"
#include "forces/cpu/bond_totals_array.h"
// clang-format on

/* The slots of a vector of atoms and of their neighbours. Every atom has as many places as the one
   with most bonds, and fills those that are left over itself. */
struct BondLanes {
  u32 atoms, places;
  LaneArray<u32> slots, counts;
  LaneArray<u32> neighbors[MOST_BONDS];
};

FUNCTION void find_bonds(THREE_BODY_PARAMETERS, u32 replica, u32 first_atom, BondLanes& found) {
  found.places = 0;
  for (u32 lane = 0; lane < lane_count; ++lane)
    found.slots[lane] = replicas[replica].first_slot + first_atom + std::min(lane, found.atoms - 1);
  for (u32 lane = 0; lane < found.atoms; ++lane) {
    u32 neighbors[MOST_BONDS];
    u64 keys[MOST_BONDS];
    const u32 count =
        scalar::find_bonds(THREE_BODY_ARGUMENTS, replica, first_atom + lane, neighbors);
    scalar::sort_bonds(fine_positions, found.slots[lane], neighbors, count, count, keys);
    for (; found.places < count; ++found.places) found.neighbors[found.places] = found.slots;
    for (u32 n = 0; n < count; ++n) found.neighbors[n][lane] = static_cast<u32>(keys[n]);
    found.counts[lane] = count;
  }
}

FUNCTION real elements_of(ThreeBodyForm form, const BondRule* rules, const Records& atoms) {
  if (form.elements == 1u) return R(0.0f);
  const integer species = hn::And(atoms.w, every_lane(scalar::mask_for(form.species)));
  return to_real(hn::GatherIndex(Integers(), reinterpret_cast<const i32*>(&rules->element),
                                 hn::Add(species, species)));
}

FUNCTION void finalize_bonds(THREE_BODY_PARAMETERS, u32 replica, const BondLanes& found,
                             const Bond* bonds, const BondTotals& totals) {
  VectorArray gradients[MOST_BONDS];
  for (u32 n = 0; n < found.places; ++n) gradients[n].store(bonds[n].gradient);
  const BondTotalsArray by_lane(totals);
  for (u32 lane = 0; lane < found.atoms; ++lane) {
    scalar::WideSum sum = {};
    for (u32 n = 0; n < found.counts[lane]; ++n)
      scalar::add_force(scattered + found.neighbors[n][lane],
                        scalar::take_gradient(&sum, gradients[n].get(lane), pass.actions));
    scalar::finalize_totals(BOND_TOTALS_ARGUMENTS, replica, found.slots[lane], sum,
                            by_lane.get(lane));
  }
}

static HWY_NOINLINE void carry_heat(THREE_BODY_PARAMETERS, u32 replica, const BondLanes& found,
                                    const Bond* bonds) {
  scalar::WideSum sums[lane_count] = {};
  for (u32 n = 0; n < found.places; ++n) {
    VectorArray gradients;
    gradients.store(bonds[n].gradient);
    for (u32 lane = 0; lane < found.atoms; ++lane) {
      const u32 own = found.slots[lane], other = found.neighbors[n][lane];
      scalar::carry_heat(
          sums + lane,
          scalar::separation(replicas[replica].box, 1u, positions[other], positions[own]),
          gradients.get(lane), velocities[own], velocities[other]);
    }
  }
  for (u32 lane = 0; lane < found.atoms; ++lane)
    scalar::finalize_heat_flux(replicas, stripes, pass, replica, found.slots[lane], sums[lane]);
}

static void three_body_forces(WorkRange range, THREE_BODY_PARAMETERS) {
  const Replica& replica = replicas[range.replica];
  const u32 end =
      std::min(pass.part.first_atom + std::min(range.end, pass.part.rows), replica.atoms);
  const auto gather = [&](const LaneArray<u32>& slots) HWY_ATTR {
    return gather_records([&](u32 lane) { return positions + slots[lane]; });
  };
  BondLanes found;
  Bond bonds[MOST_BONDS];
  for (u32 first = pass.part.first_atom + range.begin; first < end; first += lane_count) {
    found.atoms = std::min(lane_count, end - first);
    find_bonds(THREE_BODY_ARGUMENTS, range.replica, first, found);
    Records self = gather(found.slots);
    for (u32 n = 0; n < found.places; ++n) {
      Records other = gather(found.neighbors[n]);
      bonds[n] =
          bond_along(separation(replica.box, 1u, other, self), elements_of(form, rules, other));
    }
    Triplets own =
        triplets_for(elements_of(form, rules, self), form.elements, triplets, first_triplet);
    BondTotals totals = evaluate_bonds(form.potential, pass.actions, bonds, found.places, &own);
    if (pass.actions & SUM_HEAT_FLUX) {
      carry_heat(THREE_BODY_ARGUMENTS, range.replica, found, bonds);
    } else {
      finalize_bonds(THREE_BODY_ARGUMENTS, range.replica, found, bonds, totals);
    }
  }
}
