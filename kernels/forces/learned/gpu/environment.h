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
#define FOR_PART(n, first, end, whole) \
  UNROLLED                             \
  for (u32 n = 0u; n < (whole); ++n)   \
    if ((i32)n >= (i32)(first) && n < (end))
#else
#define FOR_PART(n, first, end, whole) for (u32 n = (first); n < (end); ++n)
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

FUNCTION Neighbor neighbor_at(const Environment* around, u32 range, u32 entry) {
  const u32 slot =
      (range == OUTER_RANGE ? around->neighbors.outer : around->neighbors.inner)[entry];
  const Position other = load_position(around->positions + slot);
  return neighbor_along(
      separation(around->box, 1u, other, around->self),
      ELEMENTS > 1u ? around->elements_by_species[other.species & around->species_mask] : 0u, slot);
}

FUNCTION void scatter(Environment* around, u32 range, u32 entry, const Neighbor* neighbor,
                      Vector gradient) {
  add_force(around->scattered + neighbor->slot,
            take_gradient(&around->sum, gradient, around->actions));
}

/* The body of a kernel with LEARNED_PARAMETERS. `energy_of` is an expression in `around`. */
#define EVALUATE_ATOM(energy_of)                                                              \
  await_earlier_launches();                                                                   \
  form.elements = ELEMENTS;                                                                   \
  if (!has_row(NEIGHBOR_ARGUMENTS, REPLICA, ITEM)) return;                                    \
  const u32 atom = pass.part.first_atom + ITEM, slot = replicas[REPLICA].first_slot + atom;   \
  const u32 own = element_of_owned(NEIGHBOR_ARGUMENTS, REPLICA, slot);                        \
  u32 outer[ROW_ROOM], inner[ROW_ROOM], ends[2u * ELEMENTS];                                  \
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
                        scattered};                                                           \
  if (own != NEVER) {                                                                         \
    if (!find_neighbors(NEIGHBOR_ARGUMENTS, REPLICA, atom, around.element, around.neighbors)) \
      around.sum.out_of_range = 1u;                                                           \
    const float energy = energy_of;                                                           \
    around.totals.energy = energy;                                                            \
  }                                                                                           \
  finalize_totals(BOND_TOTALS_ARGUMENTS, REPLICA, slot, around.sum, around.totals)

// clang-format off
#include "forces/learned/terms.h"
#include "forces/learned/harmonics.h"
// clang-format on
