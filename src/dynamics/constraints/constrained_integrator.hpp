#pragma once

#include <optional>

#include "dynamics/integrator/protocol_integrator.hpp"

namespace lockstep {

/// `ordinary` is the kernels' ORDINARY_STEP.
Program constraint_program(const Topology& topology, bool ordinary);

/// The integrator of a system with constraints or virtual sites. An item moves a constraint group,
/// or a free atom, and leaves the sites alone.
class ConstrainedIntegrator final : public ProtocolIntegrator {
 public:
  explicit ConstrainedIntegrator(DynamicsState& dynamics);

  void renew() override;
  bool can_fuse(u32 /*actions*/) const override { return false; }
  void move(u32 actions, u32 time) const override {
    launch(move_.value(), group_count_, actions, time);
  }
  bool measures_before_kick() const override { return false; }
  void measure(u32 actions) const override;

  /// Calls a kernel with CONSTRAINT_PARAMETERS for each group that has constraints.
  template <class Kernel, class... Rest>
  void for_constrained(const Kernel& kernel, const Rest&... rest) const {
    if (constrained_count_ > 0) launch(kernel, constrained_count_, rest...);
  }

 private:
  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, u32 count, const Rest&... rest) const {
    dynamics_.launch(kernel, count, state_.topology.slots_by_id, groups_, count, rest...);
  }

  u32 fault_;
  u32 constrained_count_ = 0;  ///< These groups come first.
  u32 group_count_ = 0;
  Buffer<kernel::host::ConstraintGroup> groups_{state_.device, 0};
  bool ordinary_ = false;
  std::optional<Kernel<decltype(kernel::host::move_constrained)>> move_;
  std::optional<Kernel<decltype(kernel::host::add_constraint_virial)>> add_virial_;
};

}  // namespace lockstep
