// The tables of kernels/forces/adp/layout.h.
#include "core/portable_math.hpp"
#include "forces/adp/adp_model.hpp"
#include "forces/eam/interpolation.hpp"
#include "forces/learned/learned_force.hpp"
#include "forces/learned/model_tables.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/adp/layout.h"
using AdpSignature = void(WorkItem, LEARNED_PARAMETERS, ADP_PARAMETERS);
}  // namespace kernel::host

std::unique_ptr<Force> AdpModel::make_force(const ForceContext& context,
                                            const LearnedPotential& entry) const {
  ForceContext own = context;
  own.pass.fault = context.state.faults.declare_warning(
      "an atom's electron density is beyond the table of its ADP file. The embedding energy is "
      "extrapolated along a straight line, which gives LAMMPS's forces but not its energy");
  return force_with_declared_warning(own, entry);
}

std::unique_ptr<Force> AdpModel::force_with_declared_warning(const ForceContext& context,
                                                             const LearnedPotential& entry) const {
  using portable::to_float;
  const double scale = entry.electronvolt / context.state.units.force_quantum;
  std::vector<kernel::Cubic> table;
  for (const u32 a : entry.used) {
    for (const Polynomial& piece : pieces_of(tables.embedding[a])) add_piece(table, piece, scale);
  }
  for (const u32 a : entry.used) {
    for (const u32 b : entry.used) {
      const std::size_t pair = a * elements.size() + b;
      const std::array functions = {
          pieces_of(tables.density(b, a)), pieces_of(tables.dipoles[pair]),
          pieces_of(tables.quadrupoles[pair]), pieces_of(tables.pair_terms[pair])};
      for (std::size_t interval = 0; interval < functions[0].size(); ++interval) {
        for (u32 n = 0; n < kernel::host::ADP_FUNCTIONS; ++n)
          add_piece(table, functions[n][interval], n == kernel::host::ADP_PAIR ? scale / 2 : 1);
      }
    }
  }
  const auto densities = static_cast<u32>(tables.embedding[0].size());
  const auto distances = static_cast<u32>(tables.pair_terms[0].size());
  const kernel::host::AdpGrids grids = {to_float(1 / tables.distance_step),
                                        to_float(distances - 1.5),
                                        to_float(1 / tables.density_step),
                                        to_float(densities - 1.5),
                                        to_float(tables.most_density),
                                        to_float(scale),
                                        densities,
                                        distances * kernel::host::ADP_FUNCTIONS};
  return make_model_force<kernel::host::AdpSignature>(context, entry, {},
                                                      uploaded(context.state.device, table), grids);
}

}  // namespace lockstep
