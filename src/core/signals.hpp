// The signals with which terminals and queues ask a program to stop.
#pragma once

#include <array>
#include <csignal>

#include "lockstep/errors.hpp"

namespace lockstep {

inline constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};

/// Keeps these signals from the calling thread, and from the threads that it starts. Returns the
/// mask that it had.
sigset_t block_stop_signals();

/// A wait for another program was given up, since a signal asked for a stop. The step that it was
/// for is taken back, as after any instability.
class Interrupted : public InstabilityError {
 public:
  using InstabilityError::InstabilityError;
};

/// Notes that a signal has asked the program to stop, for code that waits on another program.
void note_stop_signal();
bool stop_signal_noted();

/// Ends the process as the signal does when it has no handler. A handler may call this.
[[noreturn]] void end_by_signal(int signal);

/// Drivers and their compilers set handlers of their own. While a shield lives, the calling thread
/// takes no stop signal, and when the last one ends, the earlier handlers are back.
class SignalShield {
 public:
  SignalShield();
  SignalShield(const SignalShield&) = delete;
  SignalShield& operator=(const SignalShield&) = delete;
  ~SignalShield();

 private:
  sigset_t earlier_mask_;
};

}  // namespace lockstep
