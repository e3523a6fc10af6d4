// The calls in this file fail only for a number that is no signal.
#include "core/signals.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace lockstep {
namespace {

std::atomic<bool> stop_noted = false;
std::mutex shields_mutex;
int shields = 0;
std::array<struct sigaction, stop_signals.size()> shielded_actions{};

}  // namespace

sigset_t block_stop_signals() {
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : stop_signals) sigaddset(&blocked, signal);
  sigset_t earlier;
  pthread_sigmask(SIG_BLOCK, &blocked, &earlier);
  return earlier;
}

void note_stop_signal() { stop_noted = true; }

bool stop_signal_noted() { return stop_noted; }

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  // The first process of a container outlives that.
  std::_Exit(128 + signal);
}

SignalShield::SignalShield() : earlier_mask_(block_stop_signals()) {
  const std::scoped_lock lock(shields_mutex);
  if (shields++ > 0) return;
  for (std::size_t i = 0; i < stop_signals.size(); ++i)
    sigaction(stop_signals[i], nullptr, &shielded_actions[i]);
}

SignalShield::~SignalShield() {
  if (const std::scoped_lock lock(shields_mutex); --shields == 0) {
    for (std::size_t i = 0; i < stop_signals.size(); ++i)
      sigaction(stop_signals[i], &shielded_actions[i], nullptr);
  }
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

}  // namespace lockstep
