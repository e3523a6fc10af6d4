// The angular-dependent potential.
#pragma once

#include "forces/eam/eam_file.hpp"
#include "forces/learned/learned_potential.hpp"

namespace lockstep {

/// It is in its file's units.
struct AdpModel final : LearnedModel {
  explicit AdpModel(EamTables file) : tables(std::move(file)) { elements = tables.elements; }

  EamTables tables;

  std::array<double, 2> ranges(u32 /*a*/, u32 /*b*/) const override { return {tables.cutoff, 0}; }
  reference::Variable reference_energy(
      u32 element, std::span<const reference::TapedNeighbor> neighbors) const override;
  std::unique_ptr<Force> make_force(const ForceContext& context,
                                    const LearnedPotential& entry) const override;
  /// The context's fault is the warning of a density beyond its table.
  std::unique_ptr<Force> force_with_declared_warning(const ForceContext& context,
                                                     const LearnedPotential& entry) const;
};

ForceType adp_type();

}  // namespace lockstep
