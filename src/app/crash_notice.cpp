#include "app/crash_notice.hpp"

#include <unistd.h>

#include "app/commands.hpp"

namespace lockstep {
namespace {

std::string_view notice;

void give_notice(int /*signal*/) {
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
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &earlier_[i], nullptr);
  notice = {};
}

}  // namespace lockstep
