#include "core/portable_math.hpp"
#include "forces/force.hpp"
#include "forces/named/host.hpp"
#include "forces/switching/switch_potential.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/switching/layout.h"
using SwitchSignature = void(WorkItem, SWITCH_PARAMETERS);
}  // namespace kernel::host

namespace {

class SwitchForce final : public Force {
 public:
  SwitchForce(const ForceContext& context, const SwitchPotential& entry)
      : Force(context),
        springs_(entry.k > 0),
        sites_(springs_ ? state_.arrays.declare(spring_sites, state_.system_atoms) : no_sites_) {
    context_.pass.fault = kernel::FAULT_PAIR_FORCE;
    std::vector<kernel::host::SwitchReplica> settings;
    for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
      const auto& own = context.of_replica<SwitchPotential>(replica);
      settings.push_back({portable::to_float(own.lambda.from), portable::to_float(own.lambda.to),
                          portable::to_float(own.k / state_.units.force_quantum)});
    }
    settings_.assign(settings);
  }

  u32 prepare(const Stage& stage, u64 /*step*/, u32 steps) override {
    form_ = {stage.first_step,
             stage.steps > 0 ? static_cast<float>(1 / static_cast<double>(stage.steps)) : 0,
             state_.system_atoms};
    return steps;
  }

  std::vector<Launch> bind(const Lists& /*lists*/) override {
    const auto sum = [this](const kernel::ForcePass& pass) {
      drifts_.clear();
      launch(sum_, divide_up(state_.atoms, SUMMED_ATOMS), pass);
    };
    const auto scale = [this](const kernel::ForcePass& pass) {
      launch(switch_, state_.atoms, pass);
    };
    std::vector<Launch> launches;
    if (springs_) launches.push_back({.queue = sum, .sums = &drifts_});
    launches.push_back({scale, context_.pass, Launch::Output::redistributes});
    return launches;
  }

 private:
  void launch(const Kernel<kernel::host::SwitchSignature>& kernel, u32 items,
              const kernel::ForcePass& pass) const {
    state_.launch(kernel, items, AsWords{sites_}, drifts_, settings_, form_, pass,
                  context_.stripes);
  }

  bool springs_;
  Buffer<std::array<i64, 3>> no_sites_{state_.device, 0};
  const RawBuffer& sites_;
  kernel::host::SwitchForm form_{};
  Buffer<kernel::host::SwitchReplica> settings_{state_.device, 0};
  Buffer<kernel::host::Unwrapped> drifts_{state_.device, state_.replica_count()};
  Kernel<kernel::host::SwitchSignature> sum_{state_.device, switch_program(), "sum_displacements"};
  Kernel<kernel::host::SwitchSignature> switch_{state_.device, switch_program(), "switch_forces"};
};

}  // namespace

std::unique_ptr<Force> SwitchPotential::make_force(const ForceContext& context) const {
  return std::make_unique<SwitchForce>(context, *this);
}

// It is the last entry. A structure as it is given has its atoms on their sites.
void SwitchPotential::add_reference_terms(const reference::Sum& sum) const {
  sum.quantities[kernel::host::SWITCH_LAMBDA] = lambda.from;
  for (Vec3& force : sum.result.atoms.forces) force = lambda.from * force;
}

std::vector<ForceQuantity> SwitchPotential::quantities() const {
  std::vector<ForceQuantity> all = {{"lambda", LAMBDA_QUANTUM, true}};
  if (k > 0) all.push_back({"springs", energy_quantum, true});
  return all;
}

}  // namespace lockstep
