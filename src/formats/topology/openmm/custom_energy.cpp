#include "formats/topology/openmm/custom_energy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>

#include "core/portable_math.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t longest_energy = 4000;

bool is_part_of_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// Removes the brackets at the start of the text, and returns what is within them.
std::string_view take_arguments(std::string_view& text) {
  std::size_t end = 1;
  for (int open = 1; end < text.size(); ++end) {
    open += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
    if (open == 0) break;
  }
  const std::string_view arguments = text.substr(1, end - 1);
  text.remove_prefix(std::min(end + 1, text.size()));
  return arguments;
}

/// ParmEd wraps its impropers with this function, which an Expression lacks. Adding 1.5 * 2^52 and
/// taking it away again rounds to the nearest whole number.
std::string floor_of(const std::string& x) {
  const std::string nearest = fmt::format("((({})+1.5*2^52)-1.5*2^52)", x);
  return fmt::format("({0}-1+step(({1})-{0}))", nearest, x);
}

/// Returns k and x0 of the parabola through the curve's values at x and at a step to each side.
std::array<double, 2> parabola_near(const EnergyCurve& curve, double x, double step) {
  const double before = curve(x - step), after = curve(x + step);
  const double k = (before + after - 2 * curve(x)) / (2 * step * step);
  const double rest = k == 0 ? 0 : x - (after - before) / (4 * k * step);
  return {k, std::abs(rest) < 1e-12 ? 0 : rest};
}

}  // namespace

CustomEnergy::CustomEnergy(const OpenmmXml& file, OpenmmXml::Element force,
                           const std::string& variable, std::vector<std::string> names,
                           const GlobalParameters& globals)
    : file_(file), force_(force), variable_(variable), names_(std::move(names)), globals_(globals) {
  std::string text = force.attribute("energy").value();
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  const std::vector<std::string_view> parts = split(text, ";");
  if (parts.empty() || text.size() > longest_energy) throw unknown("from 1 to 4,000 characters");
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::size_t sign = part.find('=');
    if (sign == std::string_view::npos) throw unknown("only definitions after a semicolon");
    definitions_.emplace(part.substr(0, sign), part.substr(sign + 1));
  }
  // The added term makes a formula of r even of an energy that is constant.
  const std::string formula = expanded(parts[0], 0) + "+0*r";
  try {
    expression_.emplace(formula);
  } catch (const InputError&) {
    throw unknown("only the usual operators and functions");
  }
}

LocatedError CustomEnergy::unknown(std::string_view formulas) const {
  return file_.fault(
      force_,
      fmt::format("the {} with the energy '{:.100}' is not implemented. It can have {}",
                  force_.attribute("type").value(), force_.attribute("energy").value(), formulas));
}

/// Writes the definitions out, and puts symbols in the place of parameters and tables.
std::string CustomEnergy::expanded(std::string_view text, int depth) {
  std::string result;
  while (!text.empty()) {
    if (depth > 32 || result.size() > longest_energy)
      throw unknown("32 levels of definitions, and 4,000 characters once they are written out");
    const auto first = static_cast<unsigned char>(text[0]);
    if (std::isalpha(first) == 0 && first != '_') {
      // The exponent of a number is no name.
      std::string_view rest = text.substr(1);
      if (std::string_view after = text; std::isdigit(first) != 0 && take_number(after))
        rest = after;
      result += text.substr(0, text.size() - rest.size());
      text = rest;
      continue;
    }
    const std::string name(text.begin(), std::ranges::find_if_not(text, is_part_of_name));
    text.remove_prefix(name.size());
    const OpenmmXml::Element function =
        force_.child("Functions").find_child_by_attribute("name", name.c_str());
    if (!text.starts_with('(')) {
      result += meaning_of(name, depth);
    } else if (!function.empty()) {
      result += entry_of(function, take_arguments(text));
    } else if (name == "floor") {
      result += floor_of(expanded(take_arguments(text), depth + 1));
    } else {
      result += name;
    }
  }
  return result;
}

std::string CustomEnergy::meaning_of(const std::string& name, int depth) {
  if (definitions_.contains(name)) return '(' + expanded(definitions_.at(name), depth + 1) + ')';
  if (name == variable_) return "r";
  const auto place = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
  if (place < names_.size()) return symbol_for(name, [&] { return Input{{place}}; });
  if (!globals_.contains(name))
    throw unknown(fmt::format("only its own parameters, and '{:.40}' is none of them", name));
  return symbol_for(name, [&] { return Input{.table = {globals_.at(name)}}; });
}

std::string CustomEnergy::entry_of(OpenmmXml::Element function, std::string_view arguments) {
  const std::string spelling = fmt::format("{}({})", function.attribute("name").value(), arguments);
  return symbol_for(spelling, [&] {
    Input input;
    for (const std::string_view name : split(arguments, ","))
      input.parameters.push_back(
          static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin()));
    const std::size_t axes = input.parameters.size();
    if (axes > 2 ||
        function.attribute("type").value() != fmt::format("Discrete{}DFunction", axes) ||
        std::ranges::count(input.parameters, names_.size()) > 0)
      throw unknown("only discrete tables, which the parameters of one or two particles index");
    for (const OpenmmXml::Element value : file_.items(function, "Values"))
      input.table.push_back(file_.number(value, "v"));
    const std::size_t size = input.table.size();
    input.columns = axes == 1 ? size : file_.index(function, "xsize", size + 1);
    if (size == 0 ||
        (axes == 2 && input.columns * file_.index(function, "ysize", size + 1) != size))
      throw file_.fault(function, "the values of this table are not as many as its sizes say");
    return input;
  });
}

std::string CustomEnergy::symbol_for(const std::string& spelling,
                                     const std::function<Input()>& make) {
  const auto [place, is_new] = symbols_.emplace(spelling, fmt::format("x{}", symbols_.size()));
  if (is_new) inputs_[place->second] = make();
  return place->second;
}

std::vector<double> CustomEnergy::arguments(std::span<const double> values) const {
  std::vector<double> all;
  for (const std::string& symbol : expression_->parameters()) {
    if (!inputs_.contains(symbol)) throw unknown("only the usual operators and functions");
    const Input& input = inputs_.at(symbol);
    if (input.table.empty()) {
      all.push_back(values[input.parameters[0]]);
      continue;
    }
    // The first index is the fast one.
    std::size_t entry = 0;
    for (std::size_t axis = 0; axis < input.parameters.size(); ++axis) {
      const double index = std::round(values[input.parameters[axis]]);
      const std::size_t size = axis == 0 ? input.columns : input.table.size() / input.columns;
      if (index < 0 || index >= static_cast<double>(size))
        throw file_.fault(force_, fmt::format("a table of this force has no entry {:g}", index));
      entry += static_cast<std::size_t>(index) * (axis == 0 ? 1 : input.columns);
    }
    all.push_back(input.table[entry]);
  }
  return all;
}

std::vector<std::string> parameter_names(const OpenmmXml& file, OpenmmXml::Element force,
                                         const char* list) {
  std::vector<std::string> names;
  for (const OpenmmXml::Element item : file.items(force, list))
    names.emplace_back(item.attribute("name").value());
  if (names.size() > 100) throw file.fault(force, "the limit of a force is 100 parameters");
  return names;
}

std::vector<double> parameter_values(const OpenmmXml& file, OpenmmXml::Element item,
                                     std::size_t count) {
  std::vector<double> values(count);
  for (std::size_t n = 0; n < count; ++n)
    values[n] = file.number(item, fmt::format("param{}", n + 1));
  return values;
}

std::optional<std::array<double, 3>> as_inverse_powers(const EnergyCurve& curve) {
  using portable::power;
  // Very near, only the highest power is left, and very far only the lowest.
  constexpr double near = 0x1p-20, far = 0x1p40, contact = 0.5;
  const std::array<double, 3> scales = {power(contact, 12), power(contact, 6), power(contact, 4)};
  std::array<double, 3> fit = {curve(near) * power(near, 12), 0, -curve(far) * power(far, 4)};
  fit[1] = (fit[0] / scales[0] - fit[2] / scales[2] - curve(contact)) * scales[1];
  double size = 0;
  for (std::size_t n = 0; n < 3; ++n) size += std::abs(fit[n]) / scales[n];
  for (std::size_t n = 0; n < 3; ++n) {
    if (std::abs(fit[n]) / scales[n] < 1e-13 * size) fit[n] = 0;
  }
  // The distances are close together where a switch or a soft core would show.
  for (double r = 0.01; r<100; r *= r> 0.1 && r < 2 ? 1.04 : 1.5) {
    const std::array terms = {fit[0] / power(r, 12), fit[1] / power(r, 6), fit[2] / power(r, 4)};
    if (!(std::abs(curve(r) - (terms[0] - terms[1] - terms[2])) <=
          1e-8 * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]))))
      return std::nullopt;
  }
  return std::isfinite(size) ? std::optional(fit) : std::nullopt;
}

std::optional<std::array<double, 2>> as_parabola(const EnergyCurve& curve, double end) {
  const auto [k, rest] = parabola_near(curve, 1, 0.5);
  for (double x = end; x > 1e-3; x /= 1.04) {
    if (!(std::abs(curve(x) - k * (x - rest) * (x - rest)) <= 1e-9 * std::abs(k) * (1 + x * x)))
      return std::nullopt;
  }
  return std::array{k, rest};
}

std::optional<std::array<double, 2>> as_harmonic_torsion(const EnergyCurve& curve) {
  using std::numbers::pi;
  constexpr int samples = 128;
  const auto angle = [](int n) { return pi * ((2.0 * n + 1) / samples - 1); };
  // The three points of the fit keep away from the ends, and from the cusp opposite the minimum.
  double lowest = 0;
  for (const double x : {-2.5, -1.25, 1.25, 2.5}) {
    if (std::abs(curve(x)) < std::abs(curve(lowest))) lowest = x;
  }
  const auto [k, rest] = parabola_near(curve, lowest, 0.5);
  for (int n = 0; n < samples; ++n) {
    const double plain = angle(n) - rest;
    const double wrapped = std::remainder(plain, 2 * pi);
    // One of OpenMM's formulas has only seven digits of pi.
    const auto fits = [&, k = k](double d) {
      return std::abs(curve(angle(n)) - k * d * d) <= 1e-5 * std::abs(k);
    };
    // charmm36.xml does not wrap the difference. That matters only far from the minimum, where no
    // improper gets.
    if (!fits(wrapped) && !(fits(plain) && std::abs(wrapped) > pi / 2)) return std::nullopt;
  }
  return std::array{k, std::remainder(rest, 2 * pi)};
}

}  // namespace lockstep
