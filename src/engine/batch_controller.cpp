#include "engine/batch_controller.hpp"

#include "core/stopwatch.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

// A batch should be long against its wait and against its snapshot, which costs about a step. It
// should be short against a replay, and against a user who is waiting for it to stop.
constexpr double batch_seconds = 0.01;
constexpr double ample_batch = 128;
constexpr double most_batch_seconds = 1;
constexpr u32 shortest_batch = 20;
constexpr u32 longest_batch = 2000;

constexpr double tuning_share = 0.02;
// A trial may have to compile its kernels.
constexpr double trial_seconds = 0.5;

}  // namespace

BatchController::BatchController(Device& device, std::span<const Model* const> models,
                                 Domain& domain)
    : device_(device),
      fixed_(models.front()->performance),
      memory_(device.info(), models),
      stepper_(device, models, domain,
               domain.split() ? std::nullopt : std::optional(memory_.start())),
      // With a thinner skin, a rare hydrogen outruns the list. A trial is too short to see that.
      least_skin_(stepper_.lists_triples() ? default_tuning(device.info(), models).skin : 0),
      tuner_(stepper_.tuning(), fixed_, device.info(),
             memory_.settled()          ? Tuner::Scope::skin
             : stepper_.lists_triples() ? Tuner::Scope::triples
                                        : Tuner::Scope::atoms,
             least_skin_),
      batch_steps_(shortest_batch),
      // Ranks would not agree on their trials.
      tuning_(!domain.split()) {}

std::vector<Sample> BatchController::advance(u64 most, u64 run_steps,
                                             const std::function<bool(u64)>& sampled) {
  // With a whole number of rebuilds in each, batches compare fairly.
  const u32 interval = stepper_.rebuild_interval();
  const u32 wanted = interval <= batch_steps_ ? round_up(batch_steps_, interval) : batch_steps_;
  const u64 first = stepper_.step();
  const u64 replays = stepper_.replays();
  std::vector<Sample> samples;
  double seconds = 0;
  try {
    seconds = stepper_.state().domain.timed([&] {
      samples = stepper_.advance(static_cast<u32>(std::min<u64>(most, wanted)), sampled);
    });
  } catch (const ResourceError&) {
    if (!tuning_ || !tuner_.in_trial() || stepper_.tuning() == tuner_.best()) throw;
    stepper_.retune(tuner_.best());  // The trial's list outgrew the device.
    return advance(most, run_steps, sampled);
  }

  const u64 steps = stepper_.step() - first;
  const double rate = static_cast<double>(steps) / seconds;
  const double fitting =
      std::max(rate * batch_seconds, std::min(ample_batch, rate * most_batch_seconds));
  // The rebuild interval grows once in a batch, so batches wait for it.
  const u32 grown = stepper_.rebuild_interval() > interval ? batch_steps_ : batch_steps_ * 3 / 2;
  batch_steps_ =
      static_cast<u32>(std::clamp<double>(fitting, shortest_batch, std::min(grown, longest_batch)));
  // A system that has heated or cooled this much wants another skin.
  if (tuner_.settled() && settled_interval_ > 0 &&
      (interval > 2 * settled_interval_ || 2 * interval < settled_interval_)) {
    tuner_ = Tuner(stepper_.tuning(), fixed_, device_.info(), Tuner::Scope::skin, least_skin_);
  }
  if (tuning_ && !tuner_.settled() && stepper_.replays() == replays)
    tune(seconds, steps, run_steps);
  return samples;
}

void BatchController::tune(double seconds, u64 steps, u64 run_steps) {
  // Batches that frames cut short are timed together.
  timed_seconds_ += seconds;
  timed_steps_ += steps;
  if (timed_steps_ < std::min<u64>(stepper_.rebuild_interval(), batch_steps_) ||
      (timed_seconds_ < 1.5 * batch_seconds && timed_steps_ < longest_batch))
    return;
  const double per_step = timed_seconds_ / static_cast<double>(timed_steps_);
  if (stepper_.tuning() != tuner_.best())
    lost_seconds_ +=
        std::max(0.0, timed_seconds_ - tuner_.best_time() * static_cast<double>(timed_steps_));
  timed_seconds_ = 0;
  timed_steps_ = 0;

  const double expected = device_.info().backend == Backend::cpu
                              ? 10 * per_step
                              : std::max(trial_seconds, 10 * per_step);
  const bool affordable =
      lost_seconds_ + expected < tuning_share * per_step * static_cast<double>(run_steps);
  const Tuning before = tuner_.best();
  const std::optional<Tuning> next = tuner_.timed(stepper_.tuning(), per_step, affordable);
  settled_interval_ = stepper_.rebuild_interval();
  if (!stepper_.constrained() && (tuner_.best() != before || tuner_.settled()))
    memory_.remember(tuner_.best(), tuner_.settled());
  if (!next) return;

  const Stopwatch stopwatch;
  try {
    stepper_.retune(*next);
  } catch (const ResourceError&) {
    stepper_.retune(
        tuner_.best());  // A trial that the device has no room for is lost, not the run.
  }
  lost_seconds_ += stopwatch.seconds();
}

void BatchController::stop_tuning() {
  tuning_ = false;
  if (!tuner_.settled() && stepper_.tuning() != tuner_.best()) stepper_.retune(tuner_.best());
}

}  // namespace lockstep
