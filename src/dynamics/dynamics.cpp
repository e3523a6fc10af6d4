#include "dynamics/dynamics.hpp"

#include <algorithm>

#include "dynamics/box/changing_box.hpp"
#include "dynamics/box/open_faces.hpp"
#include "dynamics/fields/fields.hpp"
#include "dynamics/ramps.hpp"
#include "dynamics/virtual_sites/virtual_sites.hpp"
#include "model/reshape.hpp"
#include "state/replica_record.hpp"

namespace lockstep {

Tally tally_for(DeviceState& state, std::span<const Model* const> models) {
  if (std::ranges::all_of(models, &Model::plain)) return {state, models[0]->force_field};
  const RunningTotals running(*models[0]);
  return {state, models[0]->force_field, running.first() + running.count(), running.count()};
}

Dynamics::Dynamics(DeviceState& state, Tally& tally, std::span<const Model* const> models)
    : state_(state) {
  if (std::ranges::all_of(models, &Model::plain)) {
    integrator_ = std::make_unique<Integrator>(state, tally);
    return;
  }
  shared_ = std::make_unique<DynamicsState>(state, tally, models);
  integrator_ = models[0]->rigid() ? std::make_unique<ConstrainedIntegrator>(*shared_)
                                   : std::make_unique<ProtocolIntegrator>(*shared_);
  // This is the table of parts.
  add<ChangingBox>();
  add<OpenFaces>();
  add<Fields>();
  if (models[0]->has_sites()) add<VirtualSites>();
  couplings_ = add<Couplings>();
  add<Ramps>();
}

void Dynamics::set_stage(u32 replica, const Stage& stage) {
  set_dynamics(state_.records.at(replica), state_.units, state_.boxes[replica], stage);
  if (!shared_) return;
  shared_->replicas[replica].stage = stage;
  if (!stage.minimization) return;
  if (!minimizer_)
    minimizer_ = std::make_unique<FireMinimizer>(
        *shared_, dynamic_cast<const ConstrainedIntegrator*>(integrator_.get()));
  minimizer_->begin(replica);
}

void Dynamics::renew() {
  if (shared_) shared_->renew();
  integrator_->renew();
  for (const auto& part : parts_) part->renew();
}

void Dynamics::prepare(u64 step, u32 steps) {
  if (!shared_) return;
  shared_->prepare();
  for (const auto& part : parts_) part->prepare(step, steps);
  shared_->send();
}

void Dynamics::read_back(u32 replica) {
  for (const auto& part : parts_) part->read_back(replica);
}

System Dynamics::refitted(System system, u32 replica) const {
  for (const auto& part : parts_) part->refit(system, replica);
  if (shared_->replicas[replica].stage.changes_box()) round_edges(system);
  return system;
}

std::vector<std::vector<Launch>> Dynamics::launches() const {
  std::vector<std::vector<Launch>> all(parts_.size());
  std::ranges::transform(parts_, all.begin(), &StepPart::launches);
  return all;
}

void Dynamics::follow_search() {
  integrator_->follow_search();
  for (const auto& part : parts_) part->follow_search();
}

void Dynamics::after_drift(u32 time) const {
  for (const auto& part : parts_) part->after_drift(time);
  std::swap(state_.now.positions, state_.spare.positions);
}

}  // namespace lockstep
