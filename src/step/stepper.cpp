#include "step/stepper.hpp"

#include <utility>

#include "core/errors.hpp"
#include "step/instability.hpp"
#include "step/record.hpp"

namespace lockstep {

Stepper::Stepper(Device& device, std::span<const Model* const> models, Domain& domain,
                 const std::optional<Tuning>& tuning)
    : force_field_(models[0]->force_field),
      stage_(models[0]->starting_stage()),
      domain_(domain),
      state_(device, models, domain.split()),
      snapshot_(device, state_.anchors.size()),
      tally_(state_, static_cast<u32>(force_field_.entries.size())),
      integrate_(device, common_program(), "integrate"),
      step_(models[0]->first_step) {
  std::vector<const System*> systems;
  for (const Model* model : models) systems.push_back(&model->system);
  domain_.upload(state_, systems);
  retune(tuning ? *tuning : default_tuning(device.info(), models));
}

void Stepper::retune(const Tuning& tuning) {
  domain_.check(tuning);
  use(tuning);
  refresh_forces();
}

void Stepper::use(const Tuning& tuning) {
  const Tuning wanted = tuning;  // It may be the old list's, which must go first to leave room.
  short_range_ = {.tuning = wanted};
  short_range_ = make_short_range(state_, tally_, force_field_.in_stage(stage_.index), wanted);
  constrained_ = constrained_ || short_range_.tuning.skin != wanted.skin;
  schedule_.set_skin(short_range_.tuning.skin);
}

void Stepper::make_room(const Outcome& outcome) {
  if (!outcome.full_here) return;
  short_range_.forces->grow(outcome.flags);
  if (!short_range_.search) return;
  if (const std::optional<Tuning> instead = short_range_.search->grow(outcome.flags)) {
    constrained_ = constrained_ || instead->tile_atoms == 0;
    use(*instead);
  }
}

void Stepper::set_dynamics(u32 replica, const Stage& stage) {
  lockstep::set_dynamics(state_.records.at(replica), state_.units, state_.boxes[replica], stage);
  timesteps_[replica] = stage.timestep;
  if (replica > 0) return;
  forces_outdated_ |= force_field_.varies() && stage.index != stage_.index;
  stage_ = stage;
}

void Stepper::update_forces() {
  if (!std::exchange(forces_outdated_, false)) return;
  use(tuning());
  refresh_forces();
}

void Stepper::replace_atoms(std::span<const System* const> systems) {
  const u32 room = state_.atoms;
  domain_.upload(state_, systems);
  if (std::exchange(forces_outdated_, false) || state_.atoms != room) use(tuning());
  refresh_forces();
}

Sample Stepper::sample() {
  update_forces();
  short_range_.forces->prepare(stage_, step_, 0);
  send_records();
  short_range_.forces->compute(kernel::TALLY, 0);
  tally_.take_sample(0);
  return {step_, tally_.fetch(1, domain_).front()};
}

Stepper::Batch Stepper::queue_batch(u32 steps, const std::function<bool(u64)>& sampled) {
  Batch batch{0, {}, {schedule_.age()}};
  integrate(kernel::BEGIN_STEP, 0);
  for (bool last = false; !last;) {
    const u32 elapsed = ++batch.steps;
    const bool sample = sampled(step_ + elapsed);
    if (sample) batch.sampled_steps.push_back(step_ + elapsed);
    last = elapsed == steps || batch.sampled_steps.size() == Tally::most_samples;

    if (short_range_.search && schedule_.rebuild_at_next_step()) rebuild(elapsed);
    batch.list_ages.push_back(schedule_.age());
    domain_.exchange(state_);

    if (!sample && !last) {
      short_range_.forces->compute(kernel::BEGIN_STEP, elapsed);
      std::swap(state_.now.positions, state_.spare.positions);
      continue;
    }
    short_range_.forces->compute(sample ? kernel::TALLY : 0, elapsed);
    integrate(kernel::FINISH_STEP, elapsed);
    if (sample) tally_.take_sample(static_cast<u32>(batch.sampled_steps.size() - 1));
    if (!last) integrate(kernel::BEGIN_STEP, elapsed);
  }
  return batch;
}

void Stepper::send_records() {
  // Collisions make half of an atom's speed the best guide to how far it will go.
  for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
    state_.records[replica].allowance_time =
        static_cast<float>(timesteps_[replica] * (schedule_.interval() - 1) / 2);
  }
  state_.send_records(step_);
}

void Stepper::integrate(u32 actions, u32 elapsed) {
  state_.launch(integrate_, state_.atoms, actions, elapsed);
  if ((actions & kernel::BEGIN_STEP) != 0) std::swap(state_.now.positions, state_.spare.positions);
}

void Stepper::rebuild(u32 elapsed) {
  if (domain_.split()) {
    const u32 room = state_.atoms;
    domain_.migrate(state_);
    if (state_.atoms != room) use(tuning());
    state_.update_records();
  }
  short_range_.search->rebuild(elapsed);
  short_range_.forces->follow_search(elapsed);
}

void Stepper::take_snapshot() {
  if (snapshot_.positions.size() < state_.now.positions.size())
    snapshot_.reallocate(state_.now.positions.size());
  snapshot_.copy_from(state_.now);
  snapshot_atoms_ = state_.records.front().atoms;
}

void Stepper::restore_snapshot() {
  state_.resize(snapshot_atoms_);
  state_.now.copy_from(snapshot_);
}

std::vector<Sample> Stepper::advance(u32 steps, const std::function<bool(u64)>& sampled) {
  update_forces();
  take_snapshot();
  for (;; ++replays_) {
    steps = short_range_.forces->prepare(stage_, step_, std::max(steps, 1u));
    send_records();
    const Batch batch = queue_batch(steps, sampled);
    const Outcome outcome = fetch_outcome();
    const kernel::Flags& flags = outcome.flags;

    // Only the first flag counts: all that came after it is in doubt.
    const u32 first = std::min({flags.full_at, flags.stale_at, flags.fault_at});
    if (first == NEVER) {
      schedule_.held(outcome.peak_displacement);
      step_ += batch.steps;
      extrapolated_ |= flags.extrapolated != 0;
      std::vector<Sample> samples;
      for (auto& totals : tally_.fetch(static_cast<u32>(batch.sampled_steps.size()), domain_)) {
        samples.push_back({batch.sampled_steps[samples.size()], std::move(totals)});
      }
      return samples;
    }

    // A fault is pinned down in a batch of its own, so that every device names the same step and
    // atom.
    const bool full = flags.full_at == first;
    std::string fault;
    steps = batch.steps;
    if (!full && flags.stale_at == first) {
      schedule_.failed(batch.list_ages[first]);
    } else if (!full && batch.steps > 1) {
      steps = first - 1;
    } else if (!full) {
      fault = describe(outcome, step_ + 1);
    }
    restore_snapshot();  // First, so that the state is whole even if there is no more room.
    if (full) make_room(outcome);
    refresh_forces();
    if (!fault.empty()) throw InstabilityError(fault);
  }
}

void Stepper::refresh_forces() {
  for (;;) {
    short_range_.forces->prepare(stage_, step_, 0);
    send_records();
    if (short_range_.search) rebuild(0);
    schedule_.restart();
    domain_.exchange(state_);
    short_range_.forces->compute(0, 0);
    const Outcome outcome = fetch_outcome();
    if (outcome.flags.full_at == NEVER) {
      if (outcome.flags.fault_at != NEVER) throw InstabilityError(describe(outcome, step_));
      extrapolated_ |= outcome.flags.extrapolated != 0;
      return;
    }
    make_room(outcome);
  }
}

Stepper::Outcome Stepper::fetch_outcome() const {
  Outcome outcome{no_flags, std::sqrt(REPORTED_DISPLACEMENT2)};
  kernel::Flags& all = outcome.flags;
  std::vector<kernel::Flags> fetched = state_.fetch_flags();
  for (u32 replica = 0; replica < fetched.size(); ++replica) {
    kernel::Flags& own = fetched[replica];
    if (own.full_at != NEVER) outcome.full_here = true;
    domain_.combine(own);
    all.stale_at = std::min(all.stale_at, own.stale_at);
    all.full_at = std::min(all.full_at, own.full_at);
    all.longest_list = std::max(all.longest_list, own.longest_list);
    all.largest_halo = std::max(all.largest_halo, own.largest_halo);
    all.longest_row = std::max(all.longest_row, own.longest_row);
    all.most_bonds = std::max(all.most_bonds, own.most_bonds);
    all.extrapolated |= own.extrapolated;
    if (own.fault_at < all.fault_at) {
      all.fault_at = own.fault_at;
      all.crowded_atom = own.crowded_atom;
      all.fast_atom = own.fast_atom;
      outcome.faulty_replica = replica;
    }
    outcome.peak_displacement = std::max<double>(
        outcome.peak_displacement, std::sqrt(std::bit_cast<float>(own.peak_displacement2)));
  }
  return outcome;
}

std::string Stepper::describe(const Outcome& outcome, u64 step) const {
  return describe_fault(outcome.flags, systems()[outcome.faulty_replica],
                        force_field_.in_stage(stage_.index), step);
}

}  // namespace lockstep
