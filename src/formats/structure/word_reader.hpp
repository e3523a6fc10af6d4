// Reads a file whose lines are words between blanks. Failures are LocatedErrors.
#pragma once

#include <fmt/format.h>

#include "core/integers.hpp"
#include "core/vector.hpp"
#include "formats/problems.hpp"
#include "formats/text.hpp"

namespace lockstep {

class WordReader {
 public:
  /// Each of the characters in `comments` ends the words of a line.
  WordReader(LineReader& lines, std::string_view comments) : lines_(lines), comments_(comments) {}

  // These return false at the end of the file.
  bool next() {
    std::optional<std::string> read = lines_.next();
    const bool found = read.has_value();
    line_ = std::move(read).value_or("");
    words = split(std::string_view(line_).substr(0, line_.find_first_of(comments_)));
    return found;
  }
  bool next_filled() {
    while (next()) {
      if (!words.empty()) return true;
    }
    return false;
  }

  const std::string& line() const { return line_; }
  /// True if the file ends in this line, with no line ending.
  bool unended() const { return lines_.unended(); }
  Location where(std::size_t word = 0) const {
    return {lines_.name(), std::max(lines_.line_number(), 1L),
            word < words.size() ? words[word].data() - line_.data() + 1 : 1};
  }

  double number(std::size_t word) const {
    if (word >= words.size())
      throw LocatedError(where(), fmt::format("this line needs {} numbers or more, and has {}",
                                              word + 1, words.size()));
    if (const std::optional<double> value = parse_number(words[word]);
        value && std::abs(*value) < 1e30)
      return *value;
    throw LocatedError(where(word),
                       fmt::format("'{:.40}' is not a number, or is huge", words[word]));
  }
  Vec3 vector(std::size_t first) const {
    return {number(first), number(first + 1), number(first + 2)};
  }
  /// `what` names the number in a message.
  i64 whole(std::size_t word, double least, double most, std::string_view what) const {
    const double value = number(word);
    if (value >= least && value <= most && value == std::floor(value))
      return static_cast<i64>(value);
    throw LocatedError(where(word),
                       fmt::format("{} is a whole number from {:.0f} to {:.0f}, not '{:.40}'", what,
                                   least, most, words[word]));
  }

  std::vector<std::string_view> words;

 private:
  LineReader& lines_;
  std::string_view comments_;
  std::string line_;
};

}  // namespace lockstep
