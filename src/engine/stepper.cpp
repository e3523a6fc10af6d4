// What a Stepper does between batches. step_sequence.cpp has what it queues within them.
#include "engine/stepper.hpp"

#include <fmt/format.h>

#include <utility>

#include "lockstep/errors.hpp"
#include "state/replica_record.hpp"

namespace lockstep {

Stepper::Stepper(Device& device, std::span<const Model* const> models, Domain& domain,
                 const std::optional<Tuning>& tuning)
    : force_field_(models[0]->force_field),
      stage_(models[0]->starting_stage()),
      domain_(domain),
      state_(device, models, domain),
      tally_(tally_for(state_, models)),
      dynamics_(state_, tally_, models),
      forces_(state_, tally_, force_field_, models),
      step_(models[0]->first_step) {
  force_plan_.cap_forces(stage_.minimization.has_value());
  force_plan_.widen_forces(stage_.wide_forces);

  std::vector<const System*> systems;
  for (const Model* model : models) systems.push_back(&model->system);
  domain_.upload(state_, systems);
  retune(tuning ? *tuning : default_tuning(device.info(), models, domain.ranks()));
}

void Stepper::retune(Tuning tuning) {
  domain_.agree(tuning);
  wanted_skin_ = tuning.skin;
  use(tuning);
  refresh_forces();
}

void Stepper::use(const Tuning& tuning) {
  if (const DynamicsState* shared = dynamics_.shared()) {
    std::vector<Stage> stages(shared->replicas.size());
    std::ranges::transform(shared->replicas, stages.begin(), &ReplicaDynamics::stage);
    list_boxes_.plan(state_, stages);
  }
  dynamics_.renew();
  forces_.select(stage_.index, shifted_);
  renew_lists(tuning);
}

void Stepper::renew_lists(const Tuning& tuning) {
  const Tuning wanted = tuning;  // It may be the old list's, which must go first to leave room.
  force_plan_.clear();
  lists_ = {.tuning = wanted};
  lists_ = make_lists(state_, forces_.needs(), forces_.cutoff(), wanted, forces_.triples(wanted));
  constrained_ = constrained_ || lists_.tuning.skin != wanted.skin;
  schedule_.set_skin(lists_.tuning.skin);

  std::vector<std::vector<Launch>> launches = forces_.bind(lists_);
  std::ranges::move(dynamics_.launches(), std::back_inserter(launches));
  force_plan_.assign(std::move(launches), lists_.search != nullptr);
}

void Stepper::replan() {
  Tuning wanted = tuning();
  wanted.skin = wanted_skin_;  // A narrow box may have grown.
  use(wanted);
}

void Stepper::make_room(const Outcome& outcome) {
  if (outcome.flags.thin_at == outcome.flags.full_at) {
    // A list that did not fit leaves other ranks with partial sums, which may seem too large.
    std::array<i64, 1> growing = {outcome.full_here && outcome.flags.longest_list > 0 ? 1 : 0};
    domain_.sum(growing);
    if (growing[0] == 0) domain_.widen(state_);
  }
  if (!outcome.full_here) return;
  forces_.grow(outcome.flags);
  if (!lists_.search) return;
  if (const std::optional<Tuning> instead = lists_.search->grow(outcome.flags)) {
    constrained_ = constrained_ || instead->tile_atoms == 0;
    renew_lists(*instead);
  }
}

void Stepper::set_dynamics(u32 replica, const Stage& stage) {
  dynamics_.set_stage(replica, stage);
  timesteps_[replica] = 2 * half_step_of(stage);

  forces_outdated_ |= dynamics_.shared() != nullptr;
  if (replica > 0) return;
  forces_outdated_ |= force_field_.varies() && stage.index != stage_.index;
  stage_ = stage;
  force_plan_.cap_forces(stage.minimization.has_value());
  force_plan_.widen_forces(stage.wide_forces);
}

void Stepper::update_forces() {
  const bool outdated = std::exchange(forces_outdated_, false);
  if (outdated) replan();
  if (std::exchange(places_traded_, false) || outdated) refresh_forces();
}

void Stepper::replace_atoms(std::span<const System* const> systems) {
  const u32 room = state_.atoms;
  domain_.upload(state_, systems);
  if (std::exchange(forces_outdated_, false) || dynamics_.shared() != nullptr) {
    replan();
  } else if (state_.atoms != room) {
    renew_lists(tuning());
  }
  refresh_forces();
}

void Stepper::replace_atoms(const std::vector<System>& systems) {
  std::vector<const System*> pointers(systems.size());
  std::ranges::transform(systems, pointers.begin(), [](const System& system) { return &system; });
  replace_atoms(pointers);
}

Sample Stepper::sample() { return tally(TALLY_SHARES | (state_.keeps_virials ? TALLY_STRESS : 0)); }

Sample Stepper::sample_totals() { return tally(force_plan_.sampling_actions()); }

Sample Stepper::tally(u32 actions) {
  update_forces();
  for (;;) {
    prepare(0);
    force_plan_.queue(kernel::TALLY | actions, 0);
    force_plan_.queue_heat_flux(0);
    dynamics_.integrator().measure(0);
    tally_.collect(0);
    Sample sample = std::move(fetch_samples({step_}, false).front());
    if (!domain_.split()) return sample;
    // Energies may need ghosts that the forces could do without.
    const Outcome outcome(state_);
    if (outcome.flags.full_at == NEVER) return sample;
    make_room(outcome);
    refresh_forces();
  }
}

std::optional<Sample> Stepper::sample_shifted() {
  if (!forces_.can_shift()) return std::nullopt;
  shifted_ = forces_outdated_ = true;
  Sample taken = sample();
  shifted_ = false;
  forces_outdated_ = true;
  return taken;
}

void Stepper::set_trying(bool trying) {
  force_plan_.cap_forces(trying);
  shifted_ = trying && forces_.can_shift();
  forces_outdated_ |= forces_.can_shift();
}

void Stepper::trade_places(std::span<const Trade> trades) {
  if (!trader_) trader_.emplace(state_);
  trader_->trade(trades);
  places_traded_ = true;
}

std::vector<double> Stepper::allowed_timesteps(const std::vector<float>& max_moves) {
  update_forces();
  if (!gauge_) gauge_.emplace(state_);
  return gauge_->allowed_timesteps(max_moves);
}

std::vector<Sample> Stepper::advance(u32 steps, const std::function<bool(u64)>& sampled) {
  const Batch batch =
      run_batch(std::max(steps, 1u), [&](u32 count) { return queue_steps(count, sampled); });
  step_ += batch.steps;
  std::vector<Sample> samples = fetch_samples(batch.sampled_steps, dynamics_.shared() != nullptr);
  follow_boxes(batch);
  return samples;
}

std::vector<Descent> Stepper::descend(u32 iterations) {
  const Batch batch = run_batch(iterations, [this](u32 count) { return queue_descent(count); });
  std::vector<Descent> descents = dynamics_.minimizer().fetch();
  follow_boxes(batch);
  if (misfit_) throw InstabilityError(*std::exchange(misfit_, std::nullopt));
  return descents;
}

u32 Stepper::prepare(u32 steps) {
  steps = forces_.prepare(stage_, step_, steps);
  dynamics_.prepare(step_, steps);
  // Collisions make half of an atom's speed the best guide to how far it will go.
  for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
    state_.records[replica].limit_time =
        static_cast<float>(timesteps_[replica] * (schedule_.interval() - 1) / 2);
  }
  state_.send_records(step_);
  return steps;
}

Stepper::Batch Stepper::run_batch(u32 steps, const std::function<Batch(u32)>& queue) {
  require_fitting_boxes();
  update_forces();
  // A list that must grow for its new atoms would cost a replay inside the batch.
  if (domain_.rebalanced()) refresh_forces();
  state_.take_snapshot();
  steps = std::min(steps, steps_between_refits_);
  for (;; ++replays_) {
    Batch batch;
    try {
      batch = queue(prepare(steps));
    } catch (const InstabilityError&) {
      // A force that the host computes has failed in the middle of a step.
      state_.restore_snapshot();
      refresh_forces();
      throw;
    }
    const Outcome outcome(state_);
    const kernel::Flags& flags = outcome.flags;
    const u32 first = outcome.first_failure();
    if (first == NEVER && flags.refit_at >= batch.steps) {
      schedule_.held(outcome.peak_displacement);
      note_warnings(outcome);
      batch.refit = flags.refit_at != NEVER;
      if (!batch.refit && batch.steps == steps_between_refits_)
        steps_between_refits_ += batch.steps / 2;
      return batch;
    }

    // A fault is pinned down in a batch of its own, so that every device names the same step and
    // atom.
    const bool faulty =
        flags.full_at > first && flags.strained_at > first && flags.stale_at > first;
    std::optional<InstabilityError> fault;
    if (faulty && batch.steps <= 1) fault = fault_of(outcome, step_ + 1);
    state_.restore_snapshot();  // First, so that the state is whole even if there is no more room.
    steps = batch.steps;
    if (flags.refit_at < first) {
      steps = flags.refit_at;
      steps_between_refits_ = std::max(steps, 32u);
    } else if (flags.full_at == first) {
      make_room(outcome);
    } else if (flags.strained_at == first) {
      steps = list_boxes_.failed(first - 1);
      replan();
    } else if (flags.stale_at == first) {
      schedule_.failed(batch.list_ages[first]);
    } else {
      steps = std::max(first, 2u) - 1;
    }
    refresh_forces();
    if (fault) throw InstabilityError(*fault);
  }
}

std::vector<Sample> Stepper::fetch_samples(const std::vector<u64>& steps, bool with_heat_and_work) {
  const auto count = static_cast<u32>(steps.size());
  if (with_heat_and_work) tally_.collect(count);
  const std::vector<i64> fetched = tally_.fetch(count + (with_heat_and_work ? 1 : 0));
  const auto words_of = [&](u32 sample, u32 replica) {
    return std::span(fetched).subspan(u64{sample} * tally_.words() +
                                      2 * replica * tally_.total_count());
  };
  std::vector<Sample> samples(count);
  for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
    const u32 extras = 2 * tally_.first_extra();
    for (u32 sample = 0; sample < count; ++sample) {
      samples[sample].step = steps[sample];
      Totals& totals = samples[sample].totals.emplace_back(
          tally_.totals_from(words_of(sample, replica), replica));
      if (dynamics_.shared() != nullptr)
        dynamics_.shared()->complete(totals, replica, words_of(sample, replica).subspan(extras));
    }
    if (with_heat_and_work)
      dynamics_.shared()->accumulate(replica, words_of(count, replica).subspan(extras));
  }
  return samples;
}

void Stepper::follow_boxes(const Batch& batch) {
  if (dynamics_.shared() == nullptr) return;
  const auto for_each_box = [&](const std::function<void(u32)>& work) {
    for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
      try {
        work(replica);
      } catch (const InputError& error) {
        misfit_.emplace(
            fmt::format("step {}: the box cannot follow its atoms: {}", step_, error.what()),
            replica);
      }
    }
  };
  dynamics_.shared()->fetch();
  for_each_box([&](u32 replica) { dynamics_.read_back(replica); });
  if (batch.refit) {
    std::vector<System> systems = state_.download();
    for_each_box([&](u32 replica) {
      domain_.from_first([&] { systems[replica] = dynamics_.refitted(systems[replica], replica); });
    });
    replace_atoms(systems);
  } else if (list_boxes_.outdated(state_, batch.steps)) {
    replan();
    refresh_forces();
  }
}

void Stepper::note_warnings(const Outcome& outcome) {
  for (const auto& [replica, text] : outcome.warnings) warnings_[replica].insert(text);
}

void Stepper::refresh_forces() {
  for (;;) {
    prepare(0);
    if (lists_.search) {
      rebuild(0);
    } else {
      state_.index_atoms();
    }
    schedule_.restart();
    domain_.exchange(state_);
    force_plan_.queue(0, 0);
    const Outcome outcome(state_);
    if (outcome.flags.full_at == NEVER) {
      if (outcome.flags.fault_at != NEVER) throw fault_of(outcome, step_);
      note_warnings(outcome);
      return;
    }
    make_room(outcome);
  }
}

InstabilityError Stepper::fault_of(const Outcome& outcome, u64 step) const {
  const u32 replica = outcome.faulty_replica;
  const DeviceState::Fetched system_of = state_.fetch_atoms();
  const auto explain = [&] {
    return state_.faults.explain(outcome.flags, system_of(replica),
                                 force_field_.in_stage(stage_.index), step);
  };
  return {domain_.from_first(explain), replica};
}

}  // namespace lockstep
