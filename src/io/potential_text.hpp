#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/integers.hpp"
#include "io/problems.hpp"

namespace lockstep {

/// The words of one of LAMMPS's potential files, without its comments. Failures are InputErrors.
class PotentialText {
 public:
  struct Line {
    long number = 0;
    std::vector<std::string> words;  ///< At least one.
  };

  explicit PotentialText(const std::filesystem::path& path);

  const std::vector<Line>& lines() const { return lines_; }
  /// What follows `UNITS:` in its first line, or nothing.
  const std::string& units() const { return units_; }
  /// Of its words and its units.
  u64 hash() const;

  Location at(const Line& line) const { return {name_, line.number}; }
  Location whole() const { return {name_}; }
  /// `what` names it in messages.
  double number(const Line& line, std::size_t word, std::string_view what) const;
  std::size_t count(const Line& line, std::size_t word, std::string_view what,
                    std::size_t least) const;

 private:
  std::string name_;
  std::string units_;
  std::vector<Line> lines_;
};

}  // namespace lockstep
