#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/potential_files.hpp"
#include "io/text.hpp"

namespace lockstep {
namespace {

using Line = PotentialText::Line;

/// A section's keyword, then its parameters, then its rows.
const Line* find_section(const PotentialText& text, const std::string& keyword) {
  const std::vector<Line>& lines = text.lines();
  std::vector<std::string> keywords;
  std::vector<const Line*> found;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i + 1].words[0] != "N" || lines[i + 1].words.size() == 1) continue;
    keywords.push_back(lines[i].words[0]);
    if (keyword.empty() || keywords.back() == keyword) found.push_back(&lines[i]);
  }
  if (keywords.empty())
    throw LocatedError(text.whole(),
                       "a table begins with a line for its keyword, and then one such as 'N 500'. "
                       "This file has none");
  if (found.empty() || (keyword.empty() && found.size() > 1)) {
    throw InputError(fmt::format("give one of the keywords of '{}': {}", text.whole().source,
                                 fmt::join(keywords, ", ")));
  }
  return found.front();
}

struct Header {
  std::size_t count = 0;
  std::map<std::string, std::array<double, 2>> options;

  Header(const PotentialText& text, const Line& line) : count(text.count(line, 1, "N", 2)) {
    for (std::size_t word = 2; word < line.words.size(); word += 3) {
      const std::string& name = line.words[word];
      if (name != "R" && name != "RSQ" && name != "FPRIME")
        throw LocatedError(
            text.at(line),
            fmt::format("after N can come R, RSQ and FPRIME, but not '{:.40}'", name));
      options[name] = {text.number(line, word + 1, "a value of " + name),
                       text.number(line, word + 2, "a value of " + name)};
    }
  }

  /// R and RSQ overrule the rows' own distances.
  double distance(std::size_t row, double own) const {
    const double part = static_cast<double>(row) / static_cast<double>(count - 1);
    if (const auto range = options.find("R"); range != options.end())
      return (1 - part) * range->second[0] + part * range->second[1];
    const auto range = options.find("RSQ");
    if (range == options.end()) return own;
    const auto [low, high] = range->second;
    return std::sqrt((1 - part) * low * low + part * high * high);
  }
};

/// Whether the forces differ from the fall of the energy by more than a fifth, in most intervals.
bool inconsistent(const std::vector<double>& r, const std::vector<double>& energy,
                  const std::vector<double>& force) {
  std::size_t intervals = 0;
  for (std::size_t i = 1; i < r.size(); ++i) {
    const double fall = (energy[i - 1] - energy[i]) / (r[i] - r[i - 1]);
    const auto [low, high] = std::minmax(force[i - 1], force[i]);
    intervals += std::abs(fall - std::clamp(fall, low, high)) > 0.2 * std::abs(fall);
  }
  return 2 * intervals > r.size();
}

}  // namespace

PairTable read_pair_table(const PotentialText& text, const std::string& keyword, double energy,
                          Problems& problems) {
  const Line* section = find_section(text, keyword);
  const Header header(text, section[1]);
  std::vector<double> r, energies, forces;
  const Line* row = section + 2;
  const Line* end = text.lines().data() + text.lines().size();
  const Line* first_astray = nullptr;
  for (; r.size() < header.count; ++row) {
    if (row == end || row->words.size() == 1) {
      throw LocatedError(text.at(section[1]),
                         fmt::format("N is {}, but the table has {} rows", header.count, r.size()));
    }
    const double own = text.number(*row, 1, "the distance");
    const double distance = header.distance(r.size(), own);
    if (first_astray == nullptr && std::abs(own - distance) > 1e-4 * distance + 1e-6)
      first_astray = row;
    if (!(r.empty() ? distance >= 0 : distance > r.back() + 1e-12) || distance > 1e8)
      throw LocatedError(text.at(*row), "distances must rise from row to row, between 0 and 1e8");
    r.push_back(distance);
    energies.push_back(energy * text.number(*row, 2, "the energy"));
    forces.push_back(energy * text.number(*row, 3, "the force"));
  }
  if (first_astray != nullptr)
    problems.warn(
        text.at(*first_astray),
        "this row's distance is not the one that N and R or RSQ give it, and those count");
  if (row != end && row->words.size() >= 4 && parse_number(row->words[0]))
    problems.warn(text.at(*row),
                  fmt::format("N is {}, so the rows from here on are left out", header.count));
  if (inconsistent(r, energies, forces))
    problems.warn(
        text.at(*section),
        "this table's forces are not -dE/dr of its energies, so a run will not conserve energy");

  const std::size_t last = r.size() - 1;
  std::array slopes = {(forces[1] - forces[0]) / (r[1] - r[0]),
                       (forces[last] - forces[last - 1]) / (r[last] - r[last - 1])};
  if (const auto given = header.options.find("FPRIME"); given != header.options.end())
    slopes = {energy * given->second[0], energy * given->second[1]};
  return {Spline(r, energies, -forces.front(), -forces.back()),
          Spline(r, forces, slopes[0], slopes[1])};
}

}  // namespace lockstep
