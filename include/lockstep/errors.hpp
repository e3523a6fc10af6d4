// The ways in which Lockstep fails. Each has its own exit status.
#pragma once

#include <stdexcept>
#include <string>

namespace lockstep {

/// A deck, a file that it names or the command line is wrong.
class __attribute__((visibility("default"))) InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A force or a speed left the range of the arithmetic.
class __attribute__((visibility("default"))) InstabilityError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InstabilityError(const std::string& message, unsigned faulty)
      : std::runtime_error(message), replica(faulty) {}

  unsigned replica = 0;  ///< Of those that share launches.
};

/// A device, memory or the disk failed.
class __attribute__((visibility("default"))) ResourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Devices gave different bits for the same work.
class __attribute__((visibility("default"))) MismatchError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lockstep
