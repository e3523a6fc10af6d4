#include "forces/three_body/three_body_file.hpp"

#include <fmt/ranges.h>

#include <set>

#include "formats/text.hpp"

namespace lockstep {

ThreeBodyFile read_three_body_file(const PotentialText& text, const ThreeBodyStyle& style,
                                   double energy) {
  const std::span columns = style.columns;
  const std::size_t needed = columns.size() - (columns.back().optional ? 1 : 0);
  ThreeBodyFile file;
  for (auto line = text.lines().begin(); line != text.lines().end();) {
    // An entry may run over several lines, whose words follow each other in memory.
    PotentialText::Line entry = *line++;
    for (; entry.words.size() < 3 + columns.size() && line != text.lines().end() &&
           parse_number(line->words[0]);
         ++line)
      entry.words = {entry.words.data(), entry.words.size() + line->words.size()};
    if (entry.words.size() < 3 + needed || entry.words.size() > 3 + columns.size()) {
      throw LocatedError(
          text.at(entry),
          fmt::format("an entry of a {} file is 3 elements and {} numbers, or {} words in all, and "
                      "this one has {}. Is the entry's type right?",
                      style.title, needed, 3 + needed, entry.words.size()));
    }
    ThreeBodyStyle::Parameters values;
    for (const ThreeBodyStyle::Column& column : columns) {
      const std::size_t word = 3 + values.size();
      const double value = word < entry.words.size() ? text.number(entry, word, column.name) : 0;
      if (value < column.least || value > column.most) {
        throw LocatedError(text.at(entry),
                           fmt::format("{} must be between {:g} and {:g}, not {:g}", column.name,
                                       column.least, column.most, value));
      }
      values.push_back(column.is_energy ? energy * value : value);
    }
    if (style.check != nullptr) style.check(values, text.at(entry));
    const std::array elements = {std::string(entry.words[0]), std::string(entry.words[1]),
                                 std::string(entry.words[2])};
    if (!file.emplace(elements, values).second)
      throw LocatedError(text.at(entry),
                         fmt::format("this is a second entry for {}", fmt::join(elements, " ")));
  }
  return file;
}

std::vector<std::string> elements_in(const ThreeBodyFile& file) {
  std::set<std::string> known;
  for (const auto& entry : file) known.insert(entry.first.begin(), entry.first.end());
  return {known.begin(), known.end()};
}

std::vector<ThreeBodyStyle::Parameters> triplets_among(const ThreeBodyFile& file,
                                                       const std::vector<std::string>& elements,
                                                       const Location& where) {
  const std::size_t count = elements.size();
  std::vector<ThreeBodyStyle::Parameters> triplets;
  for (std::size_t index = 0; index < count * count * count; ++index) {
    const std::array triplet = {elements[index / count / count], elements[index / count % count],
                                elements[index % count]};
    if (!file.contains(triplet))
      throw LocatedError(where,
                         fmt::format("the file has no entry for {}", fmt::join(triplet, " ")));
    triplets.push_back(file.at(triplet));
  }
  return triplets;
}

}  // namespace lockstep
