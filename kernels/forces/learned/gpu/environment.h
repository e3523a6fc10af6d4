/* A learned potential on a GPU has a thread for each atom. Its program is specialised by ELEMENTS,
   and by a SIZE_name for each size of the model. */

#define SIZE(name) SIZE_##name
/* For an array that should leave the registers to others. The assembler chooses badly. */
#define IN_MEMORY volatile

/* The sums stay in registers only if every loop over them is unrolled early, and so has literal
   bounds. That would cost a driver for CPUs too much time, so only GPUs have UNROLL_ALL. */
#ifdef UNROLL_ALL
#undef UNROLLED
#define UNROLLED _Pragma("unroll")
#define IN_PAIRS _Pragma("unroll 2")
#define FOR_PART(n, first, end, whole) \
  UNROLLED                             \
  for (u32 n = 0u; n < (whole); ++n)   \
    if ((i32)n >= (i32)(first) && n < (end))
#else
#define IN_PAIRS ROLLED
#define FOR_PART(n, first, end, whole) for (u32 n = (first); n < (end); ++n)
/* Where Intel's driver for CPUs vectorises these kernels across items, it makes loads that a branch
   forbids, such as of the harmonic before the first, and crashes. The hint keeps it from that. */
#undef GROUP_KERNEL_FOR
#define GROUP_KERNEL_FOR(groups) __attribute__((vec_type_hint(float4))) GROUP_KERNEL
#endif

// clang-format off
#include "forces/learned/gpu/rows.h"
#include "forces/bond_totals.h"
#include "forces/bond_forces.h"
#include "forces/learned/neighbor.h"
// clang-format on

typedef struct Environment {
  u32 element, elements, actions;
  BondTotals totals;
  WideSum sum;
  Neighbors neighbors;
  Position self;
  BoxMatrix box;
  u32 species_mask;
  GLOBAL const Position* positions;
  GLOBAL const u32* elements_by_species;
  GLOBAL Force* scattered;
  GLOBAL const Velocity* velocities;
  u32 slot;
} Environment;

/* With a literal n, four numbers share one load. */
FUNCTION float number_at(GLOBAL const Cubic* row, u32 n) {
  const uint4 four = load_cached((GLOBAL const uint4*)row + n / 4u);
  return float_from_bits(n % 4u == 0u   ? four.x
                         : n % 4u == 1u ? four.y
                         : n % 4u == 2u ? four.z
                                        : four.w);
}

FUNCTION u32 end_of_element(const Environment* around, u32 range, u32 element) {
  return around->neighbors.ends[2u * element + range];
}

/* A compute unit holds too few threads to hide the wait for a load. So a walk has the position of
   its next neighbour on its way, and the slot of the one after that. */
typedef struct Walk {
  Position position;
  u32 slot, next_slot;
  IN_MEMORY const u32* later;
} Walk;

#define LOOK_AHEAD 2u

FUNCTION Walk walk_from(const Environment* around, u32 range, u32 entry) {
  const u32* slots =
      (range == OUTER_RANGE ? around->neighbors.outer : around->neighbors.inner) + entry;
  Walk walk = {load_position(around->positions + slots[0]), slots[0], slots[1], slots + LOOK_AHEAD};
  return walk;
}

FUNCTION Neighbor next_neighbor(const Environment* around, Walk* walk) {
  const u32 slot = walk->slot;
  const Vector offset = separation(around->box, 1u, walk->position, around->self);
  const u32 element =
      ELEMENTS > 1u ? around->elements_by_species[walk->position.species & around->species_mask]
                    : 0u;
  walk->slot = walk->next_slot;
  walk->position = position_from(load_now((GLOBAL const uint4*)around->positions + walk->slot));
  walk->next_slot = *walk->later++;
  return neighbor_along(offset, element, slot);
}

/* Gives a walk valid slots to look ahead to. */
FUNCTION void pad_neighbors(Environment* around, u32 slot) {
  for (u32 n = 0u; n < LOOK_AHEAD; ++n) {
    around->neighbors.outer[end_of_element(around, OUTER_RANGE, ELEMENTS - 1u) + n] = slot;
    around->neighbors.inner[end_of_element(around, INNER_RANGE, ELEMENTS - 1u) + n] = slot;
  }
}

FUNCTION void scatter(Environment* around, const Neighbor* neighbor, Vector gradient) {
  if (SUMS_HEAT_FLUX(around->actions)) {
    carry_heat(&around->sum, neighbor->offset, gradient, around->velocities[around->slot],
               around->velocities[neighbor->place]);
    return;
  }
  add_force(around->scattered + neighbor->place,
            take_gradient(&around->sum, gradient, around->actions));
}

/* Returns the item that this thread takes. The group's items are put in the order of their
   elements, so that most warps have one element, and with it one network and like numbers of
   neighbours. */
FUNCTION u32 item_by_element(NEIGHBOR_PARAMETERS, LOCAL u32* keys, LOCAL u32* items) {
  if (ELEMENTS == 1u) return ITEM;
  const u32 slot = replicas[REPLICA].first_slot + pass.part.first_atom + ITEM;
  const u32 element = has_row(NEIGHBOR_ARGUMENTS, REPLICA, ITEM)
                          ? element_of_owned(NEIGHBOR_ARGUMENTS, REPLICA, slot)
                          : NEVER;
  const u32 key = min(element, ELEMENTS) * GROUP_SIZE + MEMBER;
  keys[MEMBER] = key;
  group_barrier();
  u32 place = 0u;
  for (u32 member = 0u; member < GROUP_SIZE; ++member) place += keys[member] < key ? 1u : 0u;
  items[place] = ITEM;
  group_barrier();
  return items[MEMBER];
}

/* The body of a kernel with LEARNED_PARAMETERS. `energy_of` is an expression in `around`. */
#define EVALUATE_ATOM(energy_of)                                                              \
  SHARED u32 keys[GROUP_SIZE], items[GROUP_SIZE];                                             \
  await_earlier_launches();                                                                   \
  form.elements = ELEMENTS;                                                                   \
  const u32 item = item_by_element(NEIGHBOR_ARGUMENTS, keys, items);                          \
  if (!has_row(NEIGHBOR_ARGUMENTS, REPLICA, item)) return;                                    \
  const u32 atom = pass.part.first_atom + item, slot = replicas[REPLICA].first_slot + atom;   \
  const u32 own = element_of_owned(NEIGHBOR_ARGUMENTS, REPLICA, slot);                        \
  u32 outer[ROW_ROOM + LOOK_AHEAD], inner[ROW_ROOM + LOOK_AHEAD], ends[2u * ELEMENTS];        \
  Environment around = {ELEMENTS > 1u && own != NEVER ? own : 0u,                             \
                        ELEMENTS,                                                             \
                        pass.actions,                                                         \
                        no_bond_totals(),                                                     \
                        empty_wide_sum(),                                                     \
                        {outer, inner, ends},                                                 \
                        positions[slot],                                                      \
                        replicas[REPLICA].box,                                                \
                        form.species_mask,                                                    \
                        positions,                                                            \
                        elements,                                                             \
                        scattered,                                                            \
                        velocities,                                                           \
                        slot};                                                                \
  if (own != NEVER) {                                                                         \
    if (!find_neighbors(NEIGHBOR_ARGUMENTS, REPLICA, atom, around.element, around.neighbors)) \
      around.sum.out_of_range = 1u;                                                           \
    pad_neighbors(&around, slot);                                                             \
    const float energy = energy_of;                                                           \
    around.totals.energy = energy;                                                            \
  }                                                                                           \
  if (SUMS_HEAT_FLUX(pass.actions)) {                                                         \
    finalize_heat_flux(replicas, stripes, pass, REPLICA, slot, around.sum);                   \
    return;                                                                                   \
  }                                                                                           \
  finalize_totals(BOND_TOTALS_ARGUMENTS, REPLICA, slot, around.sum, around.totals)

// clang-format off
#include "forces/learned/terms.h"
#include "forces/learned/harmonics.h"
// clang-format on
