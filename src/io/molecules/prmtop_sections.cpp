#include "io/molecules/prmtop_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"

namespace lockstep {
namespace {

/// Of a Fortran format such as 5E16.8, 20a4 or 8(F9.5).
std::size_t field_width(std::string_view format) {
  const std::size_t letter = format.find_first_of("aAiIeEfFdD");
  std::string_view digits =
      format.substr(letter == std::string_view::npos ? format.size() : letter + 1);
  return static_cast<std::size_t>(std::clamp(take_number(digits).value_or(0), 0.0, 1e3));
}

}  // namespace

PrmtopSections::PrmtopSections(const std::filesystem::path& path) : source_(path.string()) {
  LineReader reader(path);
  Section* section = nullptr;
  while (const std::optional<std::string> line = reader.next()) {
    const Location where = {source_, reader.line_number(), 1};
    const std::string_view text =
        std::string_view(*line).substr(0, line->find_last_not_of(" \t") + 1);
    if (text.starts_with("%FLAG")) {
      const auto added =
          sections_.try_emplace(std::string(trimmed(text.substr(5))), Section{where.line});
      if (!added.second)
        throw LocatedError(where,
                           fmt::format("there is a second section {:.60}", added.first->first));
      section = &added.first->second;
    } else if (text.starts_with("%FORMAT") && section != nullptr) {
      section->width = field_width(text.substr(7));
    } else if (!text.empty() && !text.starts_with("%COMMENT") && !text.starts_with("%VERSION")) {
      if (section == nullptr || section->width == 0)
        throw LocatedError(where, "these values have no %FLAG and %FORMAT before them");
      for (std::size_t first = 0; first < text.size(); first += section->width)
        section->words.emplace_back(trimmed(text.substr(first, section->width)));
    }
  }
}

LocatedError PrmtopSections::fault(const std::string& name, const std::string& what) const {
  return {{source_, has(name) ? sections_.at(name).line : 0, 1},
          fmt::format("the section {:.60} {}", name, what)};
}

const std::vector<std::string>& PrmtopSections::texts(const std::string& name, std::size_t count) {
  if (!has(name) && count > 0) throw fault(name, "is missing");
  if (size(name) != count)
    throw fault(name, fmt::format("has {} values, and must have {}", size(name), count));
  read_.insert(name);
  return sections_[name].words;
}

std::vector<double> PrmtopSections::numbers(const std::string& name, std::size_t count) {
  std::vector<double> values;
  for (const std::string& word : texts(name, count)) {
    values.push_back(parse_number(word).value_or(HUGE_VAL));
    if (std::abs(values.back()) > 1e15)
      throw fault(name, fmt::format("has '{}', which is not a number in range", word));
  }
  return values;
}

std::vector<i64> PrmtopSections::integers(const std::string& name, std::size_t count) {
  std::vector<i64> values;
  for (const double number : numbers(name, count)) {
    if (number != std::floor(number))
      throw fault(name, fmt::format("has {}, which is not a whole number", number));
    values.push_back(static_cast<i64>(number));
  }
  return values;
}

std::vector<std::string> PrmtopSections::unread() const {
  std::vector<std::string> names;
  for (const auto& section : sections_) {
    if (!read_.contains(section.first)) names.push_back(section.first);
  }
  return names;
}

}  // namespace lockstep
