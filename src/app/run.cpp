#include <fmt/core.h>

#include "app/console.hpp"
#include "app/device_choice.hpp"
#include "app/profile_report.hpp"
#include "app/run_start.hpp"
#include "app/stop_signals.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "engine/simulation.hpp"
#include "io/folder_lock.hpp"
#include "io/run_folder.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

class Reporter final : public Observer {
 public:
  Reporter(const Simulation& simulation, RunFolder& folder, const Model& model,
           const Options& options, const Stopwatch& since_start)
      : simulation_(simulation),
        folder_(folder),
        output_(model.output),
        options_(options),
        since_start_(since_start),
        console_(model, !options.json) {}

  void stage_begins(const Stage& stage) override { console_.stage_begins(stage); }
  void warning(const std::string& text) override { warn(text); }
  bool minimizing(u32 iterations) override {
    console_.minimizing(iterations);
    return !must_stop();
  }
  void minimized(const Descent& descent, double largest_force) override {
    console_.minimized(descent.iterations, largest_force);
  }
  void frame(PendingFrame&& frame) override { folder_.add(std::move(frame)); }

  void thermo(const Thermo& row) override {
    folder_.add(row);
    console_.thermo(row);
  }

  void checkpoint_due() override {
    folder_.save(simulation_.system(), simulation_.step(), simulation_.time());
    since_checkpoint_ = {};
  }

  bool progress(u64 step) override {
    folder_.flush_rows();
    console_.progress(step);
    if (must_stop()) return false;
    if (since_checkpoint_.seconds() >= output_.checkpoint.seconds.value_or(INFINITY))
      checkpoint_due();
    return true;
  }

 private:
  bool must_stop() const {
    return stop_requested() || since_start_.seconds() >= options_.max_seconds.value_or(INFINITY);
  }

  const Simulation& simulation_;
  RunFolder& folder_;
  const Output& output_;
  const Options& options_;
  const Stopwatch& since_start_;
  Stopwatch since_checkpoint_;
  Console console_;
};

Json summary_of(const Simulation& simulation, const Model& model, const DeviceInfo& device,
                double seconds) {
  const auto atoms = model.system.atoms.size();
  return {{"status", "failed"},
          {"version", version()},
          {"arithmetic", arithmetic_version},
          {"backend", name_of(device.backend)},
          {"device", device.name},
          {"ranks", 1},
          {"atoms", atoms},
          {"step", simulation.step()},
          {"first_step", model.first_step},
          {"time", simulation.time()},
          {"state_hash", nullptr},
          {"atom_steps_per_second", static_cast<double>(atoms) *
                                        static_cast<double>(simulation.step() - model.first_step) /
                                        seconds},
          {"performance", describe(simulation.stepper().tuning(), device.backend)}};
}

/// Keeps the first failure, so that what can still be saved is saved before it is reported.
class Failure {
 public:
  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (first_) return;
      first_ = std::current_exception();
      message_ = error.what();
    }
  }

  explicit operator bool() const { return first_ != nullptr; }
  const std::string& message() const { return message_; }
  [[noreturn]] void rethrow() const { std::rethrow_exception(first_); }

 private:
  std::exception_ptr first_;
  std::string message_;
};

}  // namespace

void run_command(const Options& options, Json& document) {
  const Stopwatch since_start;
  // Until it has begun, Ctrl-C takes back an --overwrite.
  if (!options.overwrite) stop_on_signals(true);
  const fs::path path = folder_for(options);
  const FolderLock lock(path);
  if (!lock.held())
    say(stderr,
        "warning: this file system has no locks, so nothing keeps a second run out of '{}'\n",
        path.string());
  const RunStart start = prepare_run(options, path);
  const Model& model = start.deck.model;
  if (const std::optional<Json> summary = finished_summary(start, path)) {
    document = *summary;
    if (!options.json)
      say(stdout, "Finished before, at step {}\nstate_hash {}\n", model.first_step,
          document["state_hash"].get<std::string>());
    return;
  }
  const std::unique_ptr<Device> device = open_tested_device(options);

  // An earlier run is replaced only once this one is known to start.
  Simulation simulation(*device, model);
  stop_on_signals(false);
  RunFolder folder(path, start.deck, start.marks);
  for (const std::string& warning : folder.warnings()) warn(warning);
  if (options.profile) device->start_profile();

  const double first_time = simulation.time();
  const Stopwatch stopwatch;
  Failure failure;
  bool finished = false;
  std::string instability;
  failure.attempt([&] {
    Reporter reporter(simulation, folder, model, options, since_start);
    try {
      finished = simulation.run(reporter, options.stop_at);
    } catch (const InstabilityError& error) {
      instability = error.what();
    }
  });
  failure.attempt([&] { folder.finish(); });
  const double seconds = stopwatch.seconds();

  const u64 steps = simulation.step() - model.first_step;
  const std::string checkpoint = (path / run_files::checkpoint).string();
  document = summary_of(simulation, model, device->info(), seconds);
  failure.attempt([&] {
    System system = simulation.system();
    document["state_hash"] = hexadecimal(state_hash(system, simulation.step(), model.seed));
    if (options.profile) document["profile"] = profile_json(device->end_profile(), steps);
    // After a failure the output may not reach this step, and the last checkpoint is the one to
    // keep.
    if (failure) return;
    folder.save(std::move(system), simulation.step(), simulation.time());
    if (!instability.empty())
      throw InstabilityError(fmt::format("{}\n  The last good state is in {}.",
                                         std::exchange(instability, {}), checkpoint));
  });
  if (!instability.empty()) say(stderr, "{}\n", instability);
  document.update(failure ? Json{{"error", failure.message()}}
                          : Json{{"status", finished ? "finished" : "stopped"}});
  failure.attempt([&] { folder.write_summary(json_text(document)); });
  if (failure) failure.rethrow();
  if (options.json) return;

  if (options.profile) say(stdout, "{}", profile_text(document["profile"]));
  say(stdout, "{} at step {} after {:.3g} s: {}\n{}Output: {}\nstate_hash {}\n",
      finished ? "Finished" : "Stopped", simulation.step(), seconds,
      speed_text(model, static_cast<double>(steps), simulation.time() - first_time, seconds),
      finished ? "" : "Add --resume to go on from here.\n", path.string(),
      document["state_hash"].get<std::string>());
}

}  // namespace lockstep
