#pragma once

#include "dynamics/step_part.hpp"

namespace lockstep {

inline Program virtual_site_program() { return {"dynamics/virtual_sites/kernels.h", {}}; }

/// Places the massless sites after each drift, and hands their forces to their parents.
class VirtualSites final : public StepPart {
 public:
  explicit VirtualSites(DynamicsState& dynamics);

  std::vector<Launch> launches() const override;
  void after_drift(u32 time) const override;

 private:
  /// A range of the sites, of which none is the parent of another.
  struct Generation {
    u32 first, count;
  };

  std::vector<Generation> generations_;
  Buffer<kernel::host::SiteArm> arms_{state_.device, 0};
  Buffer<kernel::host::SiteRecord> sites_{state_.device, 0};
  Kernel<decltype(kernel::host::place_sites)> place_{state_.device, virtual_site_program(),
                                                     "place_sites"};
  Kernel<decltype(kernel::host::pass_on_site_forces)> pass_on_{
      state_.device, virtual_site_program(), "pass_on_site_forces"};
};

}  // namespace lockstep
