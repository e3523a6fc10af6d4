#include <fmt/core.h>

#include <csignal>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/profile_report.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "core/version.hpp"
#include "engine/simulation.hpp"
#include "io/problems.hpp"
#include "io/run_folder.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

volatile std::sig_atomic_t stop_requested = 0;

void request_stop(int /*signal*/) { stop_requested = 1; }

void stop_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup ignores stays ignored.
    if (std::signal(signal, request_stop) == SIG_IGN && signal == SIGHUP)
      std::signal(signal, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
}

class Reporter final : public Observer {
 public:
  Reporter(RunFolder& folder, const Model& model, bool with_table)
      : folder_(folder), console_(model, with_table) {}

  void stage_begins(const Stage& stage) override { console_.stage_begins(stage); }
  void frame(PendingFrame&& frame) override { folder_.add(std::move(frame)); }

  void thermo(const Thermo& row) override {
    folder_.add(row);
    console_.thermo(row);
  }

  bool progress(u64 step) override {
    folder_.flush_rows();
    console_.progress(step);
    return stop_requested == 0;
  }

 private:
  RunFolder& folder_;
  Console console_;
};

fs::path folder_for(const Options& options) {
  const fs::path deck = options.deck;
  fs::path folder = options.output.empty()
                        ? (deck.extension() == ".gz" ? deck.stem() : deck).stem() += ".out"
                        : fs::path(options.output);
  require_usable_folder(folder, options.overwrite);
  std::error_code absent;
  if (fs::equivalent(deck, folder / "deck.yaml", absent)) {
    throw InputError(
        fmt::format("the run would write over its own deck, '{}'. Use --output for another folder",
                    options.deck));
  }
  return folder;
}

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
          {"time", simulation.time()},
          {"state_hash", nullptr},
          {"atom_steps_per_second",
           static_cast<double>(atoms) * static_cast<double>(simulation.step()) / seconds},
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
  const Deck deck = options.read_deck();
  const Model& model = deck.model;
  if (model.stages.empty())
    throw LocatedError(
        {options.deck, 1, 1},
        "the deck has no stages. Add some, as in run: [{steps: 1000, timestep: 0.005}]");
  const fs::path path = folder_for(options);
  const std::unique_ptr<Device> device = open_announced_device(options);

  // An earlier run is replaced only once this one is known to start.
  Simulation simulation(*device, model);
  stop_on_signals();
  RunFolder folder(path, deck);
  if (options.profile) device->start_profile();

  const Stopwatch stopwatch;
  Failure failure;
  bool finished = false;
  failure.attempt([&] {
    Reporter reporter(folder, model, !options.json);
    finished = simulation.run(reporter);
  });
  failure.attempt([&] { folder.finish(); });
  const double seconds = stopwatch.seconds();

  document = summary_of(simulation, model, device->info(), seconds);
  failure.attempt([&] {
    document["state_hash"] = hexadecimal(simulation.hash());
    if (options.profile)
      document["profile"] = profile_json(device->end_profile(), simulation.step());
  });
  document.update(failure ? Json{{"error", failure.message()}}
                          : Json{{"status", finished ? "finished" : "stopped"}});
  failure.attempt([&] { folder.write_summary(json_text(document)); });
  if (failure) failure.rethrow();
  if (options.json) return;

  if (options.profile) say(stdout, "{}", profile_text(document["profile"]));
  say(stdout, "{} at step {} after {:.3g} s: {}\nOutput: {}\nstate_hash {}\n",
      finished ? "Finished" : "Stopped", simulation.step(), seconds,
      speed_text(model, static_cast<double>(simulation.step()), simulation.time(), seconds),
      path.string(), document["state_hash"].get<std::string>());
}

}  // namespace lockstep
