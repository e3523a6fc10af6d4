#include "app/stop_signals.hpp"

#include <csignal>
#include <initializer_list>

namespace lockstep {
namespace {

volatile std::sig_atomic_t requested = 0;

void request_stop(int /*signal*/) { requested = 1; }

void request_stop_once(int signal) {
  requested = 1;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void stop_on_signals(bool starting) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    const auto handler = starting && signal == SIGINT ? request_stop_once : request_stop;
    // What nohup ignores stays ignored.
    if (std::signal(signal, handler) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
}

bool stop_requested() { return requested != 0; }

}  // namespace lockstep
