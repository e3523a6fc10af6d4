#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "state/tuning.hpp"

namespace lockstep {

/// Looks for the fastest Tuning by timing real steps. It changes one choice at a time, and goes on
/// in a direction while that pays. It knows nothing of clocks or devices: it is told the times.
class Tuner {
 public:
  /// What is tried: the skin alone, or also the settings of a list of atoms or of triples.
  enum class Scope { skin, atoms, triples };

  /// Choices that `fixed` sets stay as they are. No trial thins the skin below `least_skin`.
  Tuner(const Tuning& start, const Performance& fixed, const DeviceInfo& device, Scope scope,
        double least_skin = 0);

  const Tuning& best() const { return best_; }
  bool in_trial() const { return trial_; }
  bool settled() const { return !trial_ && moves_.empty(); }

  /// Takes the time of a batch that ran with `current`, and may ask for another tuning. It starts a
  /// trial only if `affordable`.
  std::optional<Tuning> timed(const Tuning& current, double seconds_per_step, bool affordable);

  /// Seconds per step of the best, or zero before it has been timed.
  double best_time() const { return best_time_; }

 private:
  using Move = std::function<Tuning(const Tuning&)>;

  std::optional<Tuning> next_trial();

  Performance fixed_;
  Backend backend_;
  Tuning best_;
  double best_time_ = 0;
  std::deque<Move> moves_;
  std::vector<Tuning> tried_;
  bool trial_ = false;
  std::vector<double> times_;
};

}  // namespace lockstep
