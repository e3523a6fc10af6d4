#pragma once

#include <optional>

#include "dynamics/constraints/constraint_networks.hpp"
#include "dynamics/integrator/protocol_integrator.hpp"
#include "state/held_terms.hpp"

namespace lockstep {

/// These are the kernels' LARGEST_STAR and ORDINARY_STEP.
Program constraint_program(u32 largest_star, bool ordinary);

/// The integrator of a system with constraints or virtual sites. An item moves a triangle, a star
/// or a free atom, and leaves the sites alone.
class ConstrainedIntegrator final : public ProtocolIntegrator {
 public:
  explicit ConstrainedIntegrator(DynamicsState& dynamics);

  void renew() override;
  void follow_search() override { groups_.follow_search(); }
  bool can_fuse(u32 /*actions*/) const override { return false; }
  void move(u32 actions, u32 time) const override {
    launch(move_.value(), groups_.count(), actions, time);
    if (networks_) networks_->move_constrained(actions, time);
  }
  bool measures_before_kick() const override { return false; }
  void measure(u32 actions) const override;

  Program program(bool ordinary) const { return constraint_program(largest_star_, ordinary); }
  const std::optional<ConstraintNetworks>& networks() const { return networks_; }
  /// Calls a kernel with CONSTRAINT_PARAMETERS for each triangle and each star.
  template <class Kernel, class... Rest>
  void for_constrained(const Kernel& kernel, const Rest&... rest) const {
    launch(kernel, groups_.starts().at(free_atom), rest...);
  }

 private:
  /// The groups are sorted by these, so that neighbouring items take one branch.
  enum Shape : u32 { large_star, small_star, triangle, free_atom, shapes };

  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, u32 count, const Rest&... rest) const {
    if (count > 0)
      dynamics_.launch(kernel, count, state_.topology.slots_by_id, groups_.records(), count,
                       rest...);
  }

  u32 fault_;
  HeldTerms<kernel::host::ConstraintGroup> groups_{state_, MOST_CONSTRAINED_ATOMS, 1};
  u32 largest_star_ = 0;
  std::optional<ConstraintNetworks> networks_;
  bool ordinary_ = false;
  std::optional<Kernel<decltype(kernel::host::move_constrained)>> move_;
  std::optional<Kernel<decltype(kernel::host::add_constraint_virial)>> add_virial_;
};

}  // namespace lockstep
