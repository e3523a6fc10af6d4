#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lockstep {

/// A formula in `r` and named parameters, as a user types it. It has the same bits on every host.
class Expression {
 public:
  /// Throws InputError if it cannot be read.
  explicit Expression(std::string text);

  /// In alphabetical order.
  const std::vector<std::string>& parameters() const { return parameters_; }

  /// As a function of r, with a value for each parameter.
  std::function<double(double)> with(const std::vector<double>& values) const;

 private:
  std::string text_;
  std::vector<std::string> parameters_;
};

}  // namespace lockstep
