#pragma once

#include <string>
#include <vector>

#include "lockstep/errors.hpp"

namespace lockstep {

/// A place in a file, from line 1 and column 1. Line 0 stands for all of it.
struct Location {
  std::string source;
  long line = 0;
  long column = 0;

  /// "melt.yaml:11:5: message"
  std::string says(const std::string& message) const;
};

/// An InputError whose message already says where.
class LocatedError : public InputError {
 public:
  LocatedError(const Location& where, const std::string& message)
      : InputError(where.says(message)) {}
};

/// Does the work, and gives a place to an InputError that has none.
template <class Work>
std::invoke_result_t<Work> located(const Location& where, Work work) {
  try {
    return work();
  } catch (const LocatedError&) {
    throw;
  } catch (const InputError& error) {
    throw LocatedError(where, error.what());
  }
}

/// Gathers the faults of a deck, so that the user sees them all at once.
class Problems {
 public:
  Problems() = default;
  /// `first_release_run` is true for a run that release 0.1.0 began, and that is now resumed.
  explicit Problems(bool first_release_run) : first_release_run_(first_release_run) {}

  /// Refuses input that release 0.1.0 accepted. A run which that release began goes on, with the
  /// message as a warning, so the caller must then carry on with a usable result.
  void object(const Location& where, const std::string& message) {
    first_release_run_ ? warn(where, message) : add(where, message);
  }
  void add(const Location& where, const std::string& message) { add_located(where.says(message)); }

  /// Runs a check, and takes note if it throws InputError. Returns whether it passed.
  template <class Check>
  bool attempt(const Location& where, Check check) {
    try {
      check();
      return true;
    } catch (const LocatedError& error) {
      add_located(error.what());
    } catch (const InputError& error) {
      add(where, error.what());
    }
    return false;
  }

  void warn(const Location& where, const std::string& message) {
    warnings_.push_back(where.says(message));
  }
  const std::vector<std::string>& warnings() const { return warnings_; }

  bool any() const { return !messages_.empty(); }
  /// One InputError with a line for each.
  void throw_if_any() const;

 private:
  void add_located(const std::string& message);

  bool first_release_run_ = false;
  std::vector<std::string> messages_;
  std::vector<std::string> warnings_;
};

}  // namespace lockstep
