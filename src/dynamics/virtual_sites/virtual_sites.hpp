#pragma once

#include "dynamics/step_part.hpp"
#include "state/held_terms.hpp"

namespace lockstep {

inline Program virtual_site_program() { return {"dynamics/virtual_sites/kernels.h", {}}; }

/// Places the massless sites after each drift, and hands their forces to their parents.
class VirtualSites final : public StepPart {
 public:
  explicit VirtualSites(DynamicsState& dynamics);

  std::vector<Launch> launches() const override;
  void follow_search() override { sites_.follow_search(); }
  void after_drift(u32 time) const override;

 private:
  Buffer<kernel::host::SiteArm> arms_{state_.device, 0};
  /// They are sorted into generations, within which none is the parent of another.
  HeldTerms<kernel::host::SiteRecord> sites_{state_, 2, 1};
  Kernel<decltype(kernel::host::place_sites)> place_{state_.device, virtual_site_program(),
                                                     "place_sites"};
  Kernel<decltype(kernel::host::pass_on_site_forces)> pass_on_{
      state_.device, virtual_site_program(), "pass_on_site_forces"};
};

}  // namespace lockstep
