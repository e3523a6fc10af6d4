#include <fmt/core.h>

#include <csignal>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/version.hpp"
#include "engine/simulation.hpp"
#include "io/problems.hpp"
#include "io/run_folder.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

volatile std::sig_atomic_t stop_requested = 0;

// A second signal ends the program at once.
void request_stop(int signal) {
  stop_requested = 1;
  std::signal(signal, SIG_DFL);
}

class Reporter final : public Observer {
 public:
  Reporter(RunFolder& folder, const Model& model, bool with_table)
      : folder_(folder), console_(model, with_table) {}

  void stage_begins(const Stage& stage) override { console_.stage_begins(stage); }
  void frame(Frame&& frame) override { folder_.add(std::move(frame)); }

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
  document = {{"status", "failed"},
              {"version", version()},
              {"arithmetic", arithmetic_version},
              {"backend", name_of(device->info().backend)},
              {"device", device->info().name},
              {"ranks", 1},
              {"atoms", model.system.atoms.size()},
              {"step", 0},
              {"time", 0.0},
              {"state_hash", nullptr},
              {"atom_steps_per_second", 0.0}};

  // An earlier run is replaced only once the device has taken this one.
  std::optional<Simulation> simulation;
  std::optional<InstabilityError> instability;
  try {
    simulation.emplace(*device, model);
  } catch (const InstabilityError& error) {
    instability = error;
  }
  RunFolder folder(path, deck);
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);

  try {
    const auto started = std::chrono::steady_clock::now();
    bool finished = false;
    try {
      Reporter reporter(folder, model, !options.json);
      finished = simulation && simulation->run(reporter);
    } catch (const InstabilityError& error) {
      instability = error;
    }
    folder.finish();
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();

    const u64 step = simulation ? simulation->step() : 0;
    const double time = simulation ? simulation->time() : 0;
    const std::string hash =
        hexadecimal(simulation ? simulation->hash() : state_hash(model.system, 0, model.seed));
    document.update({{"step", step},
                     {"time", time},
                     {"state_hash", hash},
                     {"atom_steps_per_second", static_cast<double>(model.system.atoms.size()) *
                                                   static_cast<double>(step) / seconds}});
    if (instability) throw InstabilityError(*instability);
    document["status"] = finished ? "finished" : "stopped";
    folder.write_summary(json_text(document));
    if (options.json) return;
    fmt::print("{} at step {} after {:.3g} s: {}\nOutput: {}\nstate_hash {}\n",
               finished ? "Finished" : "Stopped", step, seconds,
               speed_text(model, static_cast<double>(step), time, seconds), path.string(), hash);
  } catch (const std::exception& error) {
    document.update({{"status", "failed"}, {"error", error.what()}});
    try {
      folder.write_summary(json_text(document));
    } catch (const ResourceError& also) {
      fmt::print(stderr, "{}\n", also.what());
    }
    throw;
  }
}

}  // namespace lockstep
