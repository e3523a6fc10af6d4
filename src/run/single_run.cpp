// One run, on one rank or with its box split among several.
#include <fmt/format.h>
#include <sys/resource.h>

#include "core/signals.hpp"
#include "formats/run_files.hpp"
#include "lockstep/errors.hpp"
#include "parallel/split_domain.hpp"
#include "run/device_choice.hpp"
#include "run/driver.hpp"
#include "run/summary.hpp"

namespace lockstep {
namespace {

Json rank_report(const DeviceState& state, const CommunicationStatistics& statistics,
                 const MeteredTransport& transport) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {{"backend", name_of(state.device.info().backend)},
          {"device", state.device.info().name},
          {"atoms_and_copies", state.records.front().atoms},
          {"exchanges", statistics.shipments},
          {"messages", transport.messages()},
          {"bytes_sent", transport.bytes()},
          {"bytes_staged", statistics.staged_bytes},
          {"waiting_seconds", statistics.waiting_seconds},
          {"peak_memory_bytes", i64{usage.ru_maxrss} * 1024}};
}

/// Takes the steps and writes the last checkpoint. Errors are left in the job's `failure`.
RunEnd run_to_end(Job& job, TimeLoop& loop, RunOutput& output) {
  // On several ranks a device's failure must abort, or the others would wait for ever.
  const auto on_device = [&](const std::function<void()>& work) {
    job.ranks.count() > 1 ? job.ranks.alike(work) : job.failure.attempt(work);
  };
  const Model& model = output.model();
  Device& device = loop.stepper().state().device;
  if (job.request.profile) device.start_profile();
  job.front_end.run_begins(model);
  const Stopwatch stopwatch;
  RunEnd end;
  std::string instability;
  on_device([&] {
    try {
      end.finished =
          Driver(job, {&output}, job.front_end, job.ranks, 0).run(loop, job.request.stop_at);
    } catch (const Interrupted& error) {
      job.front_end.note(fmt::format("Stopping: {}\n", error.what()));
    } catch (const InstabilityError& error) {
      instability = error.what();
    }
  });
  output.finish();
  end.seconds = stopwatch.seconds();
  end.step = loop.step();
  end.time = loop.time();
  end.details["performance"] = describe(loop.stepper().tuning(), device.info().backend);
  on_device([&] {
    System system = loop.system();
    end.hash = state_hash(system, end.step, model.seed);
    if (job.request.profile)
      end.details["profile"] = profile_json(device.end_profile(), end.step - model.first_step);
    output.checkpoint({std::move(system), end.step, end.time});
  });
  if (!instability.empty() && job.failure) job.front_end.note(instability + '\n');
  job.failure.attempt([&] {
    if (!instability.empty())
      throw InstabilityError(fmt::format("{}\n  The last good state is in {}.", instability,
                                         (output.path() / run_files::checkpoint).string()));
  });
  end.error = job.failure.message();
  return end;
}

}  // namespace

void run_single(Job& job, const Node& deck, Json& summary) {
  Ranks& ranks = job.ranks;
  RunStart start = prepare_single_run(
      job, [&](const DeckContext& context) { return build_deck(deck, job.request.deck, context); });
  const Model& model = start.deck.model;
  if (const std::optional<Json> earlier = finished_summary(start, job.request.folder);
      ranks.any(ranks.first() && earlier)) {
    summary = earlier.value_or(Json::object());
    if (ranks.first()) job.front_end.run_finished_before(summary);
    return;
  }
  std::unique_ptr<Device> device;
  ranks.together([&] { device = open_tested_device(job.device, job.front_end); });
  std::unique_ptr<SplitDomain> split;
  if (Transport* transport = ranks.transport()) {
    split = std::make_unique<SplitDomain>(*device, *transport, model.system);
    job.front_end.note(
        fmt::format("That is the first of {} ranks, which share the box\n", ranks.count()));
  }

  // An earlier run is replaced only once this one is known to start.
  std::unique_ptr<TimeLoop> loop;
  ranks.alike(
      [&] { loop = std::make_unique<TimeLoop>(*device, model, split ? *split : Domain::whole()); });
  job.front_end.output_begins();
  RunOutput output(job, job.request.folder, start, job.front_end);
  ranks.together([&] {
    if (ranks.first()) output.open();
  });

  const double first_time = loop->time();
  const RunEnd end = run_to_end(job, *loop, output);
  summary = summary_of(model, device->info(), ranks.count(), end);
  if (split)
    summary["by_rank"] =
        ranks.gather(rank_report(loop->stepper().state(), split->statistics(), *ranks.transport()));
  if (ranks.first()) output.write_summary(summary);
  ranks.together([&] { job.failure.rethrow_if_any(); });
  job.front_end.run_ended(summary, end.time - first_time, end.seconds);
}

}  // namespace lockstep
