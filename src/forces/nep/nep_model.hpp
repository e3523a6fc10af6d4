// The neuroevolution potential of GPUMD, versions 4 and 5.
#pragma once

#include "forces/learned/learned_potential.hpp"

namespace lockstep {

struct NepModel final : LearnedModel {
  /// The radial functions of one kind of descriptor. Each is a series of Chebyshev's polynomials.
  struct Functions {
    u32 count = 0, basis = 0;
    std::vector<double> cutoffs;       ///< By element. A pair has their mean.
    std::vector<double> coefficients;  ///< By function, polynomial and the two elements.

    double cutoff(u32 a, u32 b) const { return (cutoffs[a] + cutoffs[b]) / 2; }
    double coefficient(u32 n, u32 k, u32 a, u32 b) const {
      return coefficients[((u64{n} * basis + k) * cutoffs.size() + a) * cutoffs.size() + b];
    }
  };

  /// One element's energy is the sum of outputs * tanh(weights q - biases), less the offset.
  struct Network {
    std::vector<double> weights;  ///< By neuron and descriptor.
    std::vector<double> biases, outputs;
    double offset = 0;
  };

  /// The ZBL energy of a pair, with a cosine that falls from `start` to `end`.
  struct Repulsion {
    double start = 0, end = 0;
    double strength = 0, inverse_length = 0;
    std::array<double, 8> screening{};  ///< As universal_screening.
  };

  Functions radial, angular;
  u32 degree = 0;
  bool four_body = false, five_body = false;
  std::vector<Network> networks;
  std::vector<double> scales;         ///< Of the descriptors.
  std::vector<Repulsion> repulsions;  ///< By the two elements, or empty.

  /// The descriptors are the radial ones, and then each invariant of every angular function.
  u32 invariants() const { return degree + (four_body ? 1 : 0) + (five_body ? 1 : 0); }
  u32 descriptors() const { return radial.count + invariants() * angular.count; }
  Repulsion repulsion(u32 a, u32 b) const {
    return repulsions.empty() ? Repulsion{} : repulsions[a * elements.size() + b];
  }

  std::array<double, 2> ranges(u32 a, u32 b) const override {
    return {std::max({radial.cutoff(a, b), angular.cutoff(a, b), repulsion(a, b).end}),
            angular.cutoff(a, b)};
  }
  reference::Variable reference_energy(
      u32 element, std::span<const reference::TapedNeighbor> neighbors) const override;
  std::unique_ptr<Force> make_force(const ForceContext& context,
                                    const LearnedPotential& entry) const override;
};

/// Reads a nep.txt. Throws InputError.
std::shared_ptr<const NepModel> read_nep(const PotentialText& text);

inline ForceType nep_type() {
  return learned_type("nep", "GPUMD's `nep.txt`, of version 4 or 5", read_nep);
}

}  // namespace lockstep
