#pragma once

#include <array>
#include <csignal>
#include <string>

namespace lockstep {

/// While it lives, a crash prints the message and ends the program with the status of a failed
/// device. Drivers and their compilers run inside this process, and some crash.
class CrashNotice {
 public:
  explicit CrashNotice(std::string message);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();

 private:
  static constexpr std::array signals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

  std::string message_;
  std::array<struct sigaction, signals.size()> earlier_{};
};

}  // namespace lockstep
