#pragma once

#include "forces/eam/eam_potential.hpp"
#include "forces/force.hpp"
#include "forces/learned/learned_potential.hpp"

namespace lockstep {

/// The heat flux of the embedded-atom method that the atoms' virials leave out. The pair loop gives
/// each atom half of both gradients along a bond. That leaves half of what a kernel must add whose
/// atoms keep their own gradients. So this runs ADP's kernel, on half of the potential.
class EamHeatFlux {
 public:
  EamHeatFlux(const ForceContext& context, const EamPotential& entry);

  /// Only its `sum_heat_flux` is to be launched.
  Force& force() const { return *force_; }

 private:
  LearnedPotential half_;
  std::unique_ptr<Force> force_;
};

}  // namespace lockstep
