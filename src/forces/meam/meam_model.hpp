// The modified embedded-atom method.
#pragma once

#include "forces/learned/learned_potential.hpp"
#include "forces/meam/meam_parameters.hpp"

namespace lockstep {

/// The kernels have five bits for an element.
constexpr u32 most_meam_elements = 16;

struct MeamModel final : LearnedModel {
  /// Throws InputError if a pair function has no value.
  MeamModel(const std::vector<std::string>& names, MeamParameters parameters);

  MeamParameters meam;
  std::vector<double> backgrounds;
  std::vector<std::vector<double>> pair_functions;  ///< By pair_index.

  /// The outer range takes in every atom that can screen a bond.
  std::array<double, 2> ranges(u32 a, u32 b) const override;
  reference::Variable reference_energy(
      u32 element, std::span<const reference::TapedNeighbor> neighbors) const override;
  std::unique_ptr<Force> make_force(const ForceContext& context,
                                    const LearnedPotential& entry) const override;
};

ForceType meam_type();

}  // namespace lockstep
