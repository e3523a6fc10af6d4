#include "api/simulation_state.hpp"
#include <utility>

#include <fmt/ranges.h>
#include <unistd.h>

#include "cli/terminal.hpp"
#include "deck/continuation.hpp"
#include "run/device_choice.hpp"
#include "run/summary.hpp"

namespace lockstep {
namespace {

// To ask the caller whether to go on may cost as much as a batch, since Python must take its lock.
constexpr double seconds_between_questions = 0.03;

RunRequest request_for(const std::filesystem::path& deck, const SimulationOptions& given) {
  constexpr std::array<std::string_view, 4> backends = {"auto", "cuda", "opencl", "cpu"};
  if (std::ranges::count(backends, given.backend) == 0)
    throw InputError(fmt::format("backend cannot be '{}'. The choices are: {}", given.backend,
                                 fmt::join(backends, ", ")));
  if (given.threads < 0 || given.threads > 4096 || given.device.value_or(0) < 0)
    throw InputError("threads must be from 0 to 4096, and device must be zero or more");
  if ((deck.native() + given.output.native()).find('\0') != std::string::npos)
    throw InputError("a path cannot hold a null character");
  if (given.resume && given.overwrite) throw InputError("resume and overwrite exclude each other");
  if ((given.resume || given.overwrite) && given.output.empty())
    throw InputError("resume and overwrite need an output folder");
  // The current folder may change while it runs.
  return {.deck = deck,
          .overrides = given.overrides,
          .devices = {{backend_named(given.backend), given.device, given.threads}},
          .folder = given.output.empty() ? "" : std::filesystem::absolute(given.output),
          .overwrite = given.overwrite,
          .resume = given.resume};
}

}  // namespace

Simulation::State::State(const std::filesystem::path& path, const std::string& text,
                         const SimulationOptions& options)
    : warn_(options.warn ? options.warn : [](const std::string& message) { warn(message); }),
      job_{.request = request_for(path, options), .front_end = *this},
      start_(prepare(path.empty() ? text : read_deck_text(path), options)),
      session_(
          std::make_unique<Session>(start_.deck.model, open_tested_device(job_.device, *this))) {
  if (job_.lock) {
    const std::scoped_lock turn(mutex_);
    on_signal_.emplace([this] { save_at_end(); });
    output_.open();
  }
  const std::vector<Stage>& stages = start_.deck.model.stages;
  if (session_->stage() == nullptr && !stages.empty() && stages.front().steps > 0) advance(0, {});
}

RunStart Simulation::State::prepare(const std::string& text, const SimulationOptions& options) {
  const RunRequest& request = job_.request;
  if (!request.folder.empty()) {
    job_.lock.emplace(request.folder);
    require_usable_folder(request, false);
  }
  return prepare_single_run(job_, [&](DeckContext context) {
    if (context.earlier) context.earlier->lengthens = true;
    context.calculators = options.calculators;
    return parse_deck(text, request.deck, request.overrides, context);
  });
}

Simulation::State::~State() { save_at_end(); }

// A caller's KeepGoing may never return, and the process must end all the same.
void Simulation::State::save_at_end() {
  const std::unique_lock turn(mutex_, std::chrono::minutes(1));
  try {
    if (!turn) throw ResourceError("the simulation is busy, so it ends without a new checkpoint");
    save();
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

bool Simulation::State::advance(u64 steps, const KeepGoing& keep_going) {
  if (on_signal_) SaveOnSignal::renew();
  const bool unstopped = !SaveOnSignal::ending() && take_steps(steps, keep_going);
  // The caller must not go on as if the steps had been taken.
  while (SaveOnSignal::ending()) pause();
  return unstopped;
}

bool Simulation::State::take_steps(u64 steps, const KeepGoing& keep_going) {
  const std::scoped_lock turn(mutex_);
  if (steps > most_steps - session_->step())
    throw InputError(fmt::format("a run has at most {} steps", most_steps));
  const u64 end = session_->step() + steps;
  if (end > deck_steps() && !can_lengthen_) can_lengthen_ = !lengthened(start_.deck, end).empty();
  output_.flush();
  job_.failure.rethrow_if_any();
  keep_going_ = keep_going;
  stopped_ = false;
  unsaved_ = true;
  const Stopwatch stopwatch;
  try {
    session_->advance(end, driver_);
  } catch (const InstabilityError& error) {
    save(error.what());
    throw;
  }
  seconds_ += stopwatch.seconds();
  output_.flush();
  job_.failure.rethrow_if_any();
  if (stopped_ || end == deck_steps()) save();
  return !stopped_;
}

void Simulation::State::edit(
    const std::function<void(System&, const Model&, const Stage*)>& change) {
  const std::scoped_lock turn(mutex_);
  System system = session_->system();
  change(system, session_->model(), session_->stage());
  session_->replace(std::move(system));
  unsaved_ = true;
}

void Simulation::State::save(const std::string& error) {
  const std::scoped_lock turn(mutex_);
  if (!output_.is_open() || !std::exchange(unsaved_, false)) return;
  job_.failure.rethrow_if_any();
  const Model& model = start_.deck.model;
  const u64 step = session_->step();
  const Stage* stage = session_->stage();
  output_.finish();
  output_.checkpoint({session_->system(), step, session_->time()});
  job_.failure.rethrow_if_any();
  const bool finished =
      step >= model.total_steps() && stage != nullptr && stage->index + 1 == model.stages.size();
  const RunEnd end{step,     session_->time(),
                   seconds_, lockstep::state_hash(session_->system(), step, model.seed),
                   finished, error};
  output_.write_summary(summary_of(model, session_->device(), 1, end));
  job_.failure.rethrow_if_any();
}

bool Simulation::State::stop_requested() {
  stopped_ = stopped_ || SaveOnSignal::ending();
  if (keep_going_ && !stopped_ && since_asked_.seconds() >= seconds_between_questions) {
    stopped_ = !keep_going_();
    since_asked_ = {};
  }
  return stopped_;
}

}  // namespace lockstep
