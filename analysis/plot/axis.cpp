#include "plot/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep {
namespace {

int decade_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

std::string power_of_ten(int exponent) {
  constexpr std::array digits = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent)))
    text += digits.at(static_cast<std::size_t>(digit - '0'));
  return text;
}

/// All the labels of an axis have the same decimals and the same power of ten.
std::string label_of(double value, double step, double largest) {
  if (value == 0) return "0";
  const int top = decade_of(largest);
  const int exponent = top < -3 || (top > 4 && decade_of(step) > 3) ? top : 0;
  return fmt::format("{}{:.{}f}{}", value < 0 ? "−" : "", std::abs(value) / std::pow(10, exponent),
                     std::max(0, exponent - decade_of(step)),
                     exponent != 0 ? "×" + power_of_ten(exponent) : "");
}

}  // namespace

double round_down(double limit) {
  const double unit = std::pow(10, decade_of(limit) - 1);
  return std::min(limit, std::floor(limit / unit + 1e-9) * unit);
}

Axis::Axis(double low, double high, bool logarithmic, double labels)
    : low_(low), high_(high), logarithmic_(logarithmic), labels_(labels) {
  if (!(low <= high && high - low < 1e300)) low_ = high_ = 1;
  if (high_ - low_ <= 1e-11 * std::abs(high_) + 1e-200) {
    const double margin = std::abs(high_) < 1e-100 ? 1 : 0.1 * std::abs(high_);
    low_ -= margin;
    high_ += margin;
  }
  logarithmic_ = logarithmic && low_ > 0;
  if (logarithmic_) add_decades();
  if (std::ranges::count_if(ticks_, [](const Tick& tick) { return !tick.label.empty(); }) > 1)
    return;
  ticks_.clear();
  add_linear_ticks();
}

Axis Axis::stretched(double factor) const {
  return {low_,
          logarithmic_ ? low_ * std::pow(high_ / low_, factor) : std::lerp(low_, high_, factor),
          logarithmic_, labels_};
}

double Axis::place(double value) const {
  return logarithmic_ ? std::log(value / low_) / std::log(high_ / low_)
                      : (value - low_) / (high_ - low_);
}

void Axis::add_linear_ticks() {
  const double rough = (high_ - low_) / labels_;
  const double decade = std::pow(10, decade_of(rough));
  const int leading = rough < 1.5 * decade   ? 1
                      : rough < 3.2 * decade ? 2
                      : rough < 7 * decade   ? 5
                                             : 10;
  const double step = leading * decade;
  const long parts = leading == 2 ? 4 : 5;
  const double minor = step / static_cast<double>(parts);
  for (long index = std::lround(std::ceil(low_ / minor - 1e-6));
       static_cast<double>(index) <= high_ / minor + 1e-6; ++index) {
    const double value = static_cast<double>(index) * minor;
    ticks_.push_back(
        {value, index % parts == 0 ? label_of(value, step, std::max(-low_, high_)) : ""});
  }
}

void Axis::add_decades() {
  const double decades = std::log10(high_ / low_);
  const int stride = static_cast<int>(std::ceil(decades / (1.5 * labels_)));
  for (int exponent = decade_of(low_); exponent <= decade_of(high_); ++exponent) {
    for (int digit = 1; digit < (stride > 1 ? 2 : 10); ++digit) {
      const double value = digit * std::pow(10, exponent);
      if (value < low_ || value > high_) continue;
      const bool named =
          digit == 1 ? exponent % stride == 0 : decades < 1.7 && (digit == 2 || digit == 5);
      const bool plain = low_ > 0.005 && high_ < 20000;
      ticks_.push_back(
          {value, !named  ? ""
                  : plain ? fmt::format("{:g}", value)
                          : (digit > 1 ? fmt::format("{}×", digit) : "") + power_of_ten(exponent)});
    }
  }
}

}  // namespace lockstep
