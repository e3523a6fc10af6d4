#pragma once

#include <string>
#include <vector>

namespace lockstep {

struct Tick {
  double value = 0;
  std::string label;  ///< A minor tick has none.
};

/// A range of values with round ticks.
class Axis {
 public:
  /// A range that is empty or a single value is widened. `labels` is about how many there will be.
  Axis(double low, double high, bool logarithmic, double labels);

  /// From 0 at the low end to 1 at the high one.
  double place(double value) const;
  /// So many times as long, from the same low end.
  Axis stretched(double factor) const;
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  void add_linear_ticks();
  void add_decades();

  double low_;
  double high_;
  bool logarithmic_;
  double labels_;
  std::vector<Tick> ticks_;
};

/// The greatest number up to `limit` that has two significant digits.
double round_down(double limit);

}  // namespace lockstep
