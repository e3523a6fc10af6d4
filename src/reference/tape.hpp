// Derivatives in reverse mode, so that a reference evaluator need only write an energy down.
#pragma once

#include <cmath>
#include <vector>

namespace lockstep::reference {

class Tape;

/// A number that remembers on a tape how it was made. A constant has no tape.
struct Variable {
  Variable(double constant = 0) : value(constant) {}  // NOLINT(google-explicit-constructor)

  double value;
  Tape* tape = nullptr;
  std::size_t place = 0;
};

class Tape {
 public:
  Variable input(double value) { return record(value, {}); }

  /// Returns a function of a and b, given its value and its slopes by them.
  static Variable derived(double value, const Variable& a, double by_a, const Variable& b = {},
                          double by_b = 0) {
    Tape* tape = a.tape != nullptr ? a.tape : b.tape;
    return tape != nullptr ? tape->record(value, {a.place, b.place, by_a, by_b}) : value;
  }

  /// Returns the slope of the result by each variable, at that variable's place.
  std::vector<double> slopes_of(const Variable& result) const {
    std::vector<double> slopes(steps_.size());
    slopes[result.place] = 1;
    for (std::size_t place = result.place; place > 0; --place) {
      const Step& step = steps_[place];
      slopes[step.a] += slopes[place] * step.by_a;
      slopes[step.b] += slopes[place] * step.by_b;
    }
    return slopes;
  }

  void clear() { steps_.resize(1); }

 private:
  struct Step {
    std::size_t a = 0, b = 0;
    double by_a = 0, by_b = 0;
  };

  Variable record(double value, Step step) {
    Variable result = value;
    result.tape = this;
    result.place = steps_.size();
    steps_.push_back(step);
    return result;
  }

  std::vector<Step> steps_{1};  ///< The first stands for all constants.
};

inline Variable operator+(const Variable& a, const Variable& b) {
  return Tape::derived(a.value + b.value, a, 1, b, 1);
}
inline Variable operator-(const Variable& a, const Variable& b) {
  return Tape::derived(a.value - b.value, a, 1, b, -1);
}
inline Variable operator*(const Variable& a, const Variable& b) {
  return Tape::derived(a.value * b.value, a, b.value, b, a.value);
}
inline Variable operator/(const Variable& a, const Variable& b) {
  return Tape::derived(a.value / b.value, a, 1 / b.value, b, -a.value / b.value / b.value);
}
inline Variable& operator+=(Variable& a, const Variable& b) { return a = a + b; }

inline Variable exp(const Variable& x) {
  return Tape::derived(std::exp(x.value), x, std::exp(x.value));
}
inline Variable log(const Variable& x) { return Tape::derived(std::log(x.value), x, 1 / x.value); }
inline Variable sin(const Variable& x) {
  return Tape::derived(std::sin(x.value), x, std::cos(x.value));
}
inline Variable cos(const Variable& x) {
  return Tape::derived(std::cos(x.value), x, -std::sin(x.value));
}
inline Variable tanh(const Variable& x) {
  return Tape::derived(std::tanh(x.value), x, std::pow(std::cosh(x.value), -2));
}
inline Variable pow(const Variable& x, double power) {
  if (power == 0) return 1;
  return Tape::derived(std::pow(x.value, power), x, power * std::pow(x.value, power - 1));
}

}  // namespace lockstep::reference
