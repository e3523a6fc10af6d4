#pragma once

#include <mutex>

#include "api/save_on_signal.hpp"
#include "api/session.hpp"
#include "lockstep/simulation.hpp"

namespace lockstep {

/// The library's front end for the run driver. It joins a session to its output and its caller.
class Simulation::State final : private FrontEnd {
 public:
  /// If the path is empty, the deck is `text`.
  State(const std::filesystem::path& path, const std::string& text,
        const SimulationOptions& options);
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() override;

  /// Holds the session, which the thread that saves on a signal may otherwise take at any time.
  struct Turn {
    std::unique_lock<std::recursive_timed_mutex> lock;
    Session* session;

    Session* operator->() const { return session; }
  };
  Turn session() { return {std::unique_lock(mutex_), session_.get()}; }
  u64 deck_steps() const { return start_.deck.model.total_steps(); }

  bool advance(u64 steps, const KeepGoing& keep_going);
  /// Changes a copy of the system, so nothing has changed if that throws.
  void edit(const std::function<void(System&, const Model&, const Stage*)>& change);
  void save(const std::string& error = "");

 private:
  RunStart prepare(const std::string& text, const SimulationOptions& options);
  bool take_steps(u64 steps, const KeepGoing& keep_going);
  void save_at_end();

  void warning(const std::string& text) override { warn_(text); }
  bool stop_requested() override;
  bool state_edited() const override { return session_->edited(); }

  std::function<void(const std::string&)> warn_;
  Job job_;
  RunStart start_;
  std::unique_ptr<Session> session_;
  RunOutput output_{job_, job_.request.folder, start_, *this};
  // Rows are flushed when a call returns, and not while it runs.
  Driver driver_{job_, {&output_}, *this, job_.ranks, INFINITY};
  KeepGoing keep_going_;
  Stopwatch since_asked_;
  bool stopped_ = false;
  bool can_lengthen_ = false;
  bool unsaved_ = true;
  double seconds_ = 0;
  std::recursive_timed_mutex mutex_;
  std::optional<SaveOnSignal> on_signal_;  ///< This is last, so that it is destroyed first.
};

}  // namespace lockstep
