#include "run/sweep/sweep_batch.hpp"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "lockstep/errors.hpp"
#include "run/driver.hpp"
#include "run/summary.hpp"

namespace lockstep {
namespace {

// To flush the rows of hundreds of runs takes as long as a batch of steps.
constexpr double sweep_flush_seconds = 1;

/// One run of a sweep. It may pass through several time loops, and holds its state between them.
struct SweepRun final : Observer {
  SweepRun(Job& of_job, const Sweep& sweep, std::size_t run,
           const std::function<void(double)>& on_progress)
      : job(of_job),
        show(on_progress),
        name(Sweep::name_of(run)),
        lock(job.request.folder / name),
        start(prepare_sweep_run(job, sweep, run)),
        output(job, job.request.folder / name, start, *this) {}

  void warning(const std::string& text) override {
    job.front_end.warning(fmt::format("run {}: {}", name, text));
  }

  bool progress(u64 step) override {
    show(static_cast<double>(step) / static_cast<double>(std::max<u64>(model.total_steps(), 1)));
    return true;
  }

  /// `instability` is empty unless that has ended the run.
  void write_summary(const DeviceInfo& device, double seconds, bool finished,
                     const std::string& instability) {
    job.failure.rethrow_if_any();
    const u64 step = model.first_step;
    RunEnd end{step, cursor.time_at(step), seconds, std::nullopt, finished, instability};
    if (output.is_open()) end.hash = state_hash(model.system, step, model.seed);
    Json summary = summary_of(start.deck.model, device, 1, end);
    if (!instability.empty()) summary["unstable"] = true;
    output.write_summary(summary);
    job.failure.rethrow_if_any();
  }

  Job& job;
  const std::function<void(double)>& show;
  std::string name;
  FolderLock lock;
  RunStart start;
  /// The next time loop starts from this copy, since the thread that writes frames reads `start`.
  Model model = start.deck.model;
  StageCursor cursor{model};
  RunOutput output;
};

using SweepRuns = std::vector<SweepRun*>;

std::vector<RunOutput*> outputs_of(const SweepRuns& runs) {
  std::vector<RunOutput*> outputs(runs.size());
  std::ranges::transform(runs, outputs.begin(), [](SweepRun* run) { return &run->output; });
  return outputs;
}

/// Takes the runs through one time loop, and returns true if they have finished. Each run then
/// holds its last good state, also if this throws InstabilityError or MeshMismatch.
bool run_in_one_loop(Job& job, Device& device, const SweepRuns& runs, double& seconds) {
  std::vector<StageCursor> cursors;
  for (const SweepRun* run : runs) cursors.push_back(run->cursor);
  TimeLoop loop(device, std::move(cursors));
  for (SweepRun* run : runs) run->output.open();

  const Stopwatch stopwatch;
  const auto download = [&] {
    std::vector<System> systems = loop.systems();
    for (std::size_t replica = 0; replica < runs.size(); ++replica) {
      runs[replica]->model.system = std::move(systems[replica]);
      runs[replica]->model.first_step = loop.step();
      runs[replica]->cursor = loop.cursors()[replica];
    }
    seconds += stopwatch.seconds();
  };
  // The runs are all at the same step, so the first shows the progress of all.
  Driver driver(job, outputs_of(runs), *runs.front(), Ranks::single(), sweep_flush_seconds);
  try {
    const bool finished = driver.run(loop, job.request.stop_at);
    download();
    return finished;
  } catch (const InstabilityError&) {
    download();
    throw;
  } catch (const MeshMismatch&) {
    download();
    throw;
  }
}

void checkpoint_runs(const SweepRuns& runs) {
  RunOutput::checkpoint(outputs_of(runs), [&](std::size_t i) {
    const Model& model = runs[i]->model;
    return ReplicaState{model.system, model.first_step, runs[i]->cursor.time_at(model.first_step)};
  });
}

/// Ends a run that has become unstable. The rest of its ladder gets a checkpoint too, since those
/// replicas could not reach this step again without it.
void leave_behind(SweepRun& unstable, SweepRuns runs, const std::string& error,
                  const DeviceInfo& device, double seconds) {
  if (unstable.output.is_open()) {
    unstable.output.finish();
    const std::optional<ReplicaIndex>& replica = unstable.model.replica_index;
    std::erase_if(runs, [&](const SweepRun* run) {
      return run != &unstable &&
             (!replica ||
              run->model.replica_index.value_or(ReplicaIndex{}).ladder != replica->ladder);
    });
    checkpoint_runs(runs);
  }
  unstable.write_summary(device, seconds, false, error);
  unstable.warning("it is unstable, and the others go on. " + error);
}

}  // namespace

RunStart prepare_sweep_run(const Job& job, const Sweep& sweep, std::size_t run) {
  return prepare_run(job, job.request.folder / Sweep::name_of(run), 1,
                     [&](const DeckContext& context) { return sweep.read(run, context); });
}

WorkDone run_batch(Job& job, const Sweep& sweep, std::span<const std::size_t> runs, Device& device,
                   const std::function<void(double)>& show) {
  std::deque<SweepRun> all;
  std::deque<SweepRuns> waiting(1);
  for (const std::size_t run : runs)
    waiting.front().push_back(&all.emplace_back(job, sweep, run, show));

  WorkDone work;
  while (!waiting.empty()) {
    SweepRuns& current = waiting.front();
    try {
      const bool finished = run_in_one_loop(job, device, current, work.seconds);
      job.failure.rethrow_if_any();
      const Stopwatch finishing;
      for (SweepRun* run : current) run->output.finish();
      work.seconds += finishing.seconds();
      checkpoint_runs(current);
      for (SweepRun* run : current) run->write_summary(device.info(), work.seconds, finished, "");
      current.clear();
    } catch (const InstabilityError& error) {
      leave_behind(*current[error.replica], current, error.what(), device.info(), work.seconds);
      current.erase(current.begin() + error.replica);
    } catch (const MeshMismatch& mismatch) {
      SweepRuns& others = waiting.emplace_back();
      for (const u32 replica : mismatch.replicas)
        others.push_back(std::exchange(current[replica], nullptr));
      std::erase(current, nullptr);
    }
    if (current.empty()) waiting.pop_front();
  }
  for (const SweepRun& run : all) {
    work.atom_steps += static_cast<double>(run.model.system.atoms.size()) *
                       static_cast<double>(run.model.first_step - run.start.deck.model.first_step);
  }
  return work;
}

}  // namespace lockstep
