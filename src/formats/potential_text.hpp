#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/integers.hpp"
#include "formats/problems.hpp"

namespace lockstep {

/// The words of one of LAMMPS's potential files, without its comments. Failures are InputErrors.
class PotentialText {
 public:
  struct Line {
    long number = 0;
    std::span<const std::string_view> words;  ///< At least one. The next line's follow them.
  };

  explicit PotentialText(const std::filesystem::path& path);
  // The lines refer to the object's own text.
  PotentialText(const PotentialText&) = delete;
  PotentialText& operator=(const PotentialText&) = delete;

  const std::vector<Line>& lines() const { return lines_; }
  /// All of it but the comments, with every line in its place.
  const std::string& text() const { return text_; }
  /// What follows `UNITS:` in its first line, or nothing.
  const std::string& units() const { return units_; }
  /// True if the file ends in the middle of a word.
  bool ends_in_word() const { return ends_in_word_; }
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
  std::string text_;
  std::vector<std::string_view> words_;
  std::vector<Line> lines_;
  bool ends_in_word_ = false;
};

}  // namespace lockstep
