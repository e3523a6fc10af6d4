#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/integers.hpp"

namespace lockstep {
namespace {

std::vector<std::string>* kept_warnings = nullptr;

std::string clock_text(double seconds) {
  const auto whole = static_cast<u64>(std::min(seconds + 0.5, 1e12));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

WarningLog::WarningLog() { kept_warnings = &messages_; }

WarningLog::~WarningLog() { kept_warnings = nullptr; }

void warn(std::string_view message) {
  if (kept_warnings != nullptr) kept_warnings->emplace_back(message);
  say(stderr, "{}warning: {}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", message);
}

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

bool ProgressBar::due() const {
  const double quiet = last_shown_.seconds();
  return terminal_ ? !shown_ || quiet >= 0.1 : quiet >= 10;
}

void ProgressBar::show(double done, double done_before, std::string_view place,
                       std::string_view detail) {
  last_shown_ = {};
  const std::string status = fmt::format("{:3.0f}%  {}  {} left", 100 * done, detail,
                                         clock_text(seconds() * (1 - done) / (done - done_before)));
  if (!terminal_) {
    say(stderr, "{}: {}\n", place, status);
    return;
  }
  const std::size_t width = terminal_width() - 1;
  const std::size_t cells =
      std::clamp(width, status.size() + 8, status.size() + 43) - status.size() - 3;
  const auto filled = static_cast<std::size_t>(done * static_cast<double>(cells));
  say(stderr, "\r{:.{}}\033[K", fmt::format("[{:<{}}] {}", std::string(filled, '#'), cells, status),
      width);
  shown_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
}

void Progress::advance() {
  if (++done_ >= pieces_) return bar_.clear();
  if (!bar_.due()) return;
  bar_.show(static_cast<double>(done_) / static_cast<double>(pieces_), 0,
            fmt::format("{} of {}", done_, pieces_), task_);
}

}  // namespace lockstep
