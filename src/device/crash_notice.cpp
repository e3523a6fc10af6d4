#include "device/crash_notice.hpp"

#include <unistd.h>

#include "core/exit_status.hpp"

namespace lockstep {
namespace {

std::string_view notice;

void give_notice(int signal) {
  // A driver that set its own handler under a notice passes later crashes on to this one.
  if (notice.empty()) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  [[maybe_unused]] const auto written = write(STDERR_FILENO, notice.data(), notice.size());
  _exit(exit_resource);
}

}  // namespace

CrashNotice::CrashNotice(std::string message) : message_(std::move(message)) {
  notice = message_;
  struct sigaction action {};
  action.sa_handler = give_notice;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &earlier_[i]);
}

CrashNotice::~CrashNotice() {
  for (std::size_t i = 0; i < signals.size(); ++i) {
    // A driver may have set a handler of its own meanwhile.
    struct sigaction now {};
    sigaction(signals[i], nullptr, &now);
    if (now.sa_handler == give_notice) sigaction(signals[i], &earlier_[i], nullptr);
  }
  notice = {};
}

}  // namespace lockstep
