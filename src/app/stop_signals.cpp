#include "app/stop_signals.hpp"

#include <atomic>
#include <thread>

#include "core/signals.hpp"

namespace lockstep {
namespace {

enum class SignalResponse { end, stop_while_starting, stop };

std::atomic<SignalResponse> signal_response = SignalResponse::end;
std::atomic<bool> interrupted_before = false;
sigset_t watched_signals;

void respond_to(int signal) {
  const SignalResponse response = signal_response;
  const bool repeated = signal == SIGINT && interrupted_before.exchange(true);
  if (response == SignalResponse::end ||
      (response == SignalResponse::stop_while_starting && repeated))
    end_by_signal(signal);
  note_stop_signal();
}

}  // namespace

void watch_stop_signals(bool ask_for_stop) {
  if (ask_for_stop) stop_on_signals(true);
  block_stop_signals();
  sigemptyset(&watched_signals);
  for (const int signal : stop_signals) {
    // The handler serves threads that a library started before `main`. A SIGHUP that nohup ignores
    // stays ignored.
    if (std::signal(signal, respond_to) == SIG_IGN && signal == SIGHUP) {
      std::signal(signal, SIG_IGN);
    } else {
      sigaddset(&watched_signals, signal);
    }
  }
  std::thread([] {
    for (int signal = 0; sigwait(&watched_signals, &signal) == 0;) respond_to(signal);
  }).detach();
}

void stop_on_signals(bool starting) {
  signal_response = starting ? SignalResponse::stop_while_starting : SignalResponse::stop;
  std::signal(SIGPIPE, SIG_IGN);
}

// The watcher cannot take a signal that was sent to this thread alone.
bool stop_requested() {
  constexpr timespec at_once{};
  if (const int signal = sigtimedwait(&watched_signals, nullptr, &at_once); signal > 0)
    respond_to(signal);
  return stop_signal_noted();
}

}  // namespace lockstep
