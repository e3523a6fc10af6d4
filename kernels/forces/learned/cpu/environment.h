/* A learned potential on the CPU has an atom in each lane. The atoms of a vector have one element,
   and so have their neighbours at each entry, so all lanes share their coefficients. A lane that
   has fewer neighbours of an element than the others is filled with its own atom. */

#define SIZE(name) shape.name
#define IN_MEMORY
#define IN_PAIRS
#define FOR_PART(n, first, end, whole) for (u32 n = (first); n < (end); ++n)

// clang-format off
#include "forces/bond_totals.h"
#include "forces/cpu/bond_totals_array.h"
#include "forces/learned/neighbor.h"
#include "forces/learned/cpu/force_cache.h"
// clang-format on

using scalar::ElementForm;
using scalar::INNER_RANGE;
using scalar::OUTER_RANGE;
using scalar::PairRanges;

struct NeighborLanes {
  VectorArray offsets;
  LaneArray<u32> slots;
  u32 element;
};

struct Environment {
  u32 element, elements, actions;
  BondTotals totals;
  u32 atoms;
  LaneArray<u32> slots;
  scalar::WideSum sums[lane_count];
  std::vector<NeighborLanes> entries[2];
  std::vector<u32> ends; /* as those of Neighbors */
  ForceCache cache;
  const Velocity* velocities;
};

FUNCTION float number_at(const Cubic* row, u32 n) { return reinterpret_cast<const float*>(row)[n]; }

FUNCTION u32 end_of_element(const Environment* around, u32 range, u32 element) {
  return around->ends[2u * element + range];
}

struct Walk {
  u32 range, entry;
};

FUNCTION Walk walk_from(const Environment* /*around*/, u32 range, u32 entry) {
  return {range, entry};
}

FUNCTION Neighbor next_neighbor(const Environment* around, Walk* walk) {
  const u32 entry = walk->entry++;
  const NeighborLanes& lanes = around->entries[walk->range][entry];
  return neighbor_along(lanes.offsets.load(), lanes.element, 2 * entry + walk->range);
}

static HWY_NOINLINE void scatter_lanes(Environment* around, const NeighborLanes& lanes,
                                       const VectorArray& gradients) {
  for (u32 lane = 0; lane < around->atoms; ++lane) {
    if (lanes.slots[lane] == around->slots[lane]) continue;
    around->cache.add(
        lanes.slots[lane],
        scalar::take_gradient(around->sums + lane, gradients.get(lane), around->actions));
  }
}

static HWY_NOINLINE void carry_heat(Environment* around, const NeighborLanes& lanes,
                                    const VectorArray& gradients) {
  for (u32 lane = 0; lane < around->atoms; ++lane)
    scalar::carry_heat(around->sums + lane, lanes.offsets.get(lane), gradients.get(lane),
                       around->velocities[around->slots[lane]],
                       around->velocities[lanes.slots[lane]]);
}

FUNCTION void scatter(Environment* around, const Neighbor* neighbor, Vector gradient) {
  VectorArray gradients;
  gradients.store(gradient);
  const NeighborLanes& lanes = around->entries[neighbor->place % 2][neighbor->place / 2];
  if (around->actions & SUM_HEAT_FLUX) {
    carry_heat(around, lanes, gradients);
  } else {
    scatter_lanes(around, lanes, gradients);
  }
}

/* Lays the neighbours of the environment's atoms side by side. */
static HWY_NOINLINE void gather_neighbors(NEIGHBOR_PARAMETERS, u32 replica, Environment& around) {
  const u32 room = 2 * (pass.part.capacity + form.elements);
  PRIVATE_ARRAY(u32, words, u64{lane_count} * room);
  scalar::Neighbors found[lane_count];
  for (u32 lane = 0; lane < around.atoms; ++lane) {
    u32* own = words + u64{lane} * room;
    found[lane] = {own, own + pass.part.capacity, own + 2 * u64{pass.part.capacity}};
    around.sums[lane] = {};
    around.sums[lane].out_of_range = !scalar::find_neighbors(
        NEIGHBOR_ARGUMENTS, replica, around.slots[lane] - replicas[replica].first_slot,
        around.element, found[lane]);
  }

  const auto gather = [&](const LaneArray<u32>& slots) HWY_ATTR {
    return gather_records([&](u32 lane) { return positions + slots[lane]; });
  };
  Records self = gather(around.slots);
  for (const u32 range : {OUTER_RANGE, INNER_RANGE}) {
    std::vector<NeighborLanes>& entries = around.entries[range];
    entries.clear();
    for (u32 element = 0, end = range; element < form.elements; ++element, end += 2) {
      const std::size_t first = entries.size();
      for (u32 lane = 0; lane < around.atoms; ++lane) {
        const u32* slots = range == OUTER_RANGE ? found[lane].outer : found[lane].inner;
        const u32 begin = element > 0 ? found[lane].ends[end - 2] : 0;
        const u32 count = found[lane].ends[end] - begin;
        if (first + count > entries.size())
          entries.resize(first + count, {.slots = around.slots, .element = element});
        for (u32 n = 0; n < count; ++n) entries[first + n].slots[lane] = slots[begin + n];
      }
      around.ends[end] = static_cast<u32>(entries.size());
    }
    for (NeighborLanes& lanes : entries)
      lanes.offsets.store(separation(replicas[replica].box, 1u, gather(lanes.slots), self));
  }
}

/* The body of a kernel with LEARNED_PARAMETERS. `evaluate` gives an Environment its energy. */
template <class Evaluate>
HWY_INLINE void evaluate_atoms(WorkRange range, LEARNED_PARAMETERS, Evaluate evaluate) {
  Environment around = {.elements = form.elements,
                        .actions = pass.actions,
                        .ends = std::vector<u32>(2 * u64{form.elements}),
                        .cache = ForceCache(scattered),
                        .velocities = velocities};
  const auto evaluate_vector = [&](const LaneArray<u32>& slots, u32 atoms, u32 element) HWY_ATTR {
    around.element = element;
    around.atoms = atoms;
    for (u32 lane = 0; lane < lane_count; ++lane)
      around.slots[lane] = slots[lane < atoms ? lane : 0];
    around.totals = no_bond_totals();
    gather_neighbors(NEIGHBOR_ARGUMENTS, range.replica, around);
    evaluate(around);
    const BondTotalsArray totals(around.totals);
    for (u32 lane = 0; lane < atoms; ++lane) {
      if (pass.actions & SUM_HEAT_FLUX) {
        scalar::finalize_heat_flux(replicas, stripes, pass, range.replica, slots[lane],
                                   around.sums[lane]);
      } else {
        scalar::finalize_totals(BOND_TOTALS_ARGUMENTS, range.replica, slots[lane],
                                around.sums[lane], totals.get(lane));
      }
    }
  };

  std::vector<LaneArray<u32>> waiting(form.elements);
  std::vector<u32> counts(form.elements);
  for (u32 item = range.begin;
       item < range.end && scalar::has_row(NEIGHBOR_ARGUMENTS, range.replica, item); ++item) {
    const u32 slot = replicas[range.replica].first_slot + pass.part.first_atom + item;
    const u32 own = scalar::element_of_owned(NEIGHBOR_ARGUMENTS, range.replica, slot);
    if (own == NEVER) {
      scalar::finalize_totals(BOND_TOTALS_ARGUMENTS, range.replica, slot, {}, {});
      continue;
    }
    waiting[own][counts[own]++] = slot;
    if (counts[own] == lane_count)
      evaluate_vector(waiting[own], std::exchange(counts[own], 0), own);
  }
  for (u32 own = 0; own < form.elements; ++own) {
    if (counts[own] > 0) evaluate_vector(waiting[own], counts[own], own);
  }
}

// clang-format off
#include "forces/learned/terms.h"
#include "forces/learned/harmonics.h"
// clang-format on
