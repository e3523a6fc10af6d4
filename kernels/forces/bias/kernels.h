/* The kernels of collective variables and their biases. */

// clang-format off
#include "forces/bonded/layout.h"
#include "forces/bonded/formulas.h"
#include "forces/bonded/chain.h"
#include "forces/named/layout.h"
#include "forces/named/access.h"
#include "forces/bias/layout.h"
#include "forces/bias/fitting.h"
#include "forces/bias/variables.h"
#include "forces/bias/biases.h"
// clang-format on

/* Leaves the arrays of BIAS_PARAMETERS at the stretches of one replica. */
#define TAKE_REPLICA(number)                             \
  sums += (u64)(number)*form.variables;                  \
  measured += (u64)(number)*form.variables;              \
  contacts += (u64)(number)*form.members;                \
  reference += (u64)(number)*form.members * form.shapes; \
  wells += (u64)(number)*form.wells;                     \
  settings += (number);                                  \
  grids += (u64)(number)*form.grid_points;               \
  hills += (number);                                     \
  work_done += (u64)(number)*form.works

/* An item is a member. It comes before apply_biases, if there is a coordination number. */
KERNEL void count_contacts(WORK_ITEM BIAS_PARAMETERS) {
  TAKE_REPLICA(REPLICA);
  if (ITEM < form.members) add_contacts(BIAS_ARGUMENTS, REPLICA, ITEM);
}

FUNCTION void fit_shapes(BIAS_PARAMETERS, u32 replica_number, u32 thread, u32 threads) {
  for (u32 n = thread; n < form.members; n += threads) {
    if (variables[members[n].variable].kind == VARIABLE_RMSD)
      add_to_covariance(BIAS_ARGUMENTS, replica_number, n);
  }
  global_barrier();
  for (u32 n = thread; n < form.variables; n += threads) {
    float covariance[9];
    for (u32 k = 0u; k < 9u; ++k) covariance[k] = from_variable_quanta(sums[n].moments[k]);
    if (variables[n].kind == VARIABLE_RMSD) find_rotation(covariance, measured[n].rotation);
  }
  global_barrier();
  for (u32 n = thread; n < form.members; n += threads) {
    if (is_shape(variables[members[n].variable].kind))
      accumulate(&sums[members[n].variable].total,
                 in_variable_quanta(share_of(members[n]) *
                                    norm2(residual_of(BIAS_ARGUMENTS, replica_number, n))));
  }
  global_barrier();
}

/* One group of threads does all of a replica, in phases. It leaves the sums zero. */
FUNCTION void apply_biases_as(BIAS_PARAMETERS, u32 replica_number, u32 thread, u32 threads) {
  TAKE_REPLICA(replica_number);
  for (u32 n = thread; n < form.members; n += threads) {
    if (members[n].weight > 0)
      add_to_point(sums + members[n].variable, members[n],
                   place_of_named(NAMED_ARGUMENTS, replica_number, members[n].name));
  }
  global_barrier();
  if (form.shapes) fit_shapes(BIAS_ARGUMENTS, replica_number, thread, threads);
  for (u32 n = thread; n < form.variables; n += threads)
    measure_variable(BIAS_ARGUMENTS, replica_number, n);
  global_barrier();
  if (thread == 0u) add_biases(BIAS_ARGUMENTS, replica_number);
  global_barrier();
  const Force none = {0, 0, 0};
  for (u32 n = thread; n < form.members; n += threads) {
    push_member(BIAS_ARGUMENTS, replica_number, n);
    contacts[n] = none;
  }
  global_barrier();
  for (u32 n = thread; n < form.variables * (u32)(sizeof(VariableSums) / sizeof(i64)); n += threads)
    ((GLOBAL i64*)sums)[n] = 0;
}

/* An item is a point of the grid. It adds the hills that its family has noted at the last step. */
KERNEL void lay_hills(WORK_ITEM HILL_PARAMETERS) {
  if (ITEM >= form.grid_points) return;
  i64 sum = 0;
  for (u32 walker = 0u; walker < replica_count; ++walker) {
    if (settings[walker].family != settings[REPLICA].family) continue;
    float square = 0.0f;
    u32 rest = ITEM;
    UNROLLED
    for (u32 n = 0u; n < MOST_GRID_AXES; ++n) {
      if (n >= form.axes) break;
      const GridAxis axis = form.grid[n];
      float cells = magnitude((float)(rest % axis.points) - hills[walker].place[n]);
      if (axis.periodic && 2.0f * cells > (float)axis.points) cells = (float)axis.points - cells;
      cells = without_creep(cells * axis.inverse_width);
      square = fma(cells, cells, square);
      rest /= axis.points;
    }
    if (square < 40.0f)
      sum +=
          round_to_i64(hills[walker].height * (1.0f / HILL_QUANTUM) * exponential(-0.5f * square));
  }
  grids[(u64)REPLICA * form.grid_points + ITEM] += sum;
}
