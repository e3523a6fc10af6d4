#include "io/potential_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "io/text.hpp"

namespace lockstep {

PotentialText::PotentialText(const std::filesystem::path& path) : name_(path.string()) {
  LineReader reader(path);
  bool first = true;
  while (const std::optional<std::string> text = reader.next()) {
    const std::vector<std::string_view> all = split(*text, " \t#");
    if (const auto tag = std::ranges::find(all, "UNITS:"); first && all.end() - tag > 1)
      units_ = tag[1];
    first &= all.empty();
    const std::vector<std::string_view> words =
        split(std::string_view(*text).substr(0, text->find('#')));
    if (!words.empty()) lines_.push_back({reader.line_number(), {words.begin(), words.end()}});
  }
  if (lines_.empty()) throw LocatedError(whole(), "this potential file is empty");
}

u64 PotentialText::hash() const {
  std::vector<u64> hashes = {hash_text(units_)};
  for (const Line& line : lines_)
    hashes.push_back(hash_text(fmt::to_string(fmt::join(line.words, " "))));
  return hash_words(hashes);
}

double PotentialText::number(const Line& line, std::size_t word, std::string_view what) const {
  if (word >= line.words.size())
    throw LocatedError(at(line), fmt::format("this line lacks {}", what));
  if (const std::optional<double> value = parse_number(line.words[word])) return *value;
  throw LocatedError(at(line),
                     fmt::format("{} must be a number, not '{:.40}'", what, line.words[word]));
}

std::size_t PotentialText::count(const Line& line, std::size_t word, std::string_view what,
                                 std::size_t least) const {
  const double value = number(line, word, what);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > 1e6) {
    throw LocatedError(
        at(line), fmt::format("{} must be a whole number from {} to a million, not {}", what, least,
                              line.words[word]));
  }
  return static_cast<std::size_t>(value);
}

}  // namespace lockstep
