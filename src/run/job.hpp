// What the command line and the library ask of the run driver, and how it answers them.
#pragma once

#include <cmath>
#include <filesystem>

#include "core/stopwatch.hpp"
#include "deck/sweep.hpp"
#include "device/registry.hpp"
#include "engine/observer.hpp"
#include "formats/folder_lock.hpp"
#include "run/first_failure.hpp"
#include "run/ranks.hpp"

namespace lockstep {

struct RunRequest {
  std::filesystem::path deck;  ///< The path is empty for a deck that was given as text.
  std::vector<std::string> overrides;
  /// The ranks of a node take these devices in turn. There must be at least one.
  std::vector<DeviceRequest> devices = {{}};
  std::filesystem::path folder;  ///< If the path is empty, the run writes no output.
  bool overwrite = false;
  bool resume = false;
  u64 stop_at = most_steps;
  double max_seconds = INFINITY;
  bool profile = false;
};

/// The command line or the library, as the driver sees it. As an Observer it is shown the progress
/// of a single run. It stops a run with `stop_requested`, and not with an Observer's return values.
class FrontEnd : public Observer {
 public:
  /// The driver asks this after each batch of steps.
  virtual bool stop_requested() = 0;
  /// True if the caller has changed the atoms, so that the deck alone does not repeat the run.
  virtual bool state_edited() const { return false; }

  /// Receives whole lines for the log.
  virtual void note(const std::string& /*lines*/) {}
  /// All checks have passed, and the folder is about to be changed.
  virtual void output_begins() {}

  virtual void run_begins(const Model& /*model*/) {}
  /// The run has finished or was stopped. `seconds` is the wall-clock time of its steps.
  virtual void run_ended(const Json& /*summary*/, double /*simulated_time*/, double /*seconds*/) {}
  /// The run that was to be resumed had already finished.
  virtual void run_finished_before(const Json& /*summary*/) {}

  /// `done` is the fraction of this rank's work that is done. Batches count from 0.
  virtual void sweep_progress(double /*done*/, std::size_t /*batch*/, std::size_t /*batches*/) {}
  virtual void sweep_ended(const Json& /*summary*/) {}
};

/// One rank's part in carrying out a request.
struct Job {
  Stopwatch since_start;
  RunRequest request;
  FrontEnd& front_end;
  Ranks& ranks = Ranks::single();
  DeviceRequest device = request.devices.front();  ///< This rank runs on this device.
  std::optional<FolderLock> lock;                  ///< Only the first rank locks the folder.
  FirstFailure failure;                            ///< After a failure, no more output is added.
  bool first_release_sweep = false;  ///< True if the job resumes a sweep that release 0.1.0 began.

  bool must_stop() const {
    return front_end.stop_requested() || since_start.seconds() >= request.max_seconds;
  }
};

/// Reads the request's deck, and carries out its run or its sweep. `summary` receives the contents
/// of summary.json, as far as they are known if this throws.
void run_job(Job& job, Json& summary);

/// Carries out one run, on one rank or with its box split among several.
void run_single(Job& job, const Node& deck, Json& summary);
/// Deals the runs of a sweep out to the ranks, which then go on without each other.
void run_sweep(Job& job, const Sweep& sweep, Json& summary);

}  // namespace lockstep
