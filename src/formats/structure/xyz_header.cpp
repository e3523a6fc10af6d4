#include "formats/structure/xyz_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr std::string_view item_separators = " \t,[]";

/// Removes one word, quoted text or bracketed list from the start of the line.
std::string_view take_token(std::string_view& line) {
  const char first = line.front();
  std::size_t end = 1;
  if (first == '"' || first == '\'' || first == '{') {
    for (const char closing = first == '{' ? '}' : first; end < line.size() && line[end] != closing;
         ++end) {
      if (line[end] == '\\') ++end;
    }
    const std::string_view inside = line.substr(1, end - 1);
    line = trimmed(line.substr(std::min(line.size(), end + 1)));
    return inside;
  }
  if (first == '[') {
    for (int depth = 1; end < line.size() && depth > 0; ++end)
      depth += line[end] == '[' ? 1 : line[end] == ']' ? -1 : 0;
  } else {
    end = std::min(line.size(), line.find_first_of(" \t=", 1));
  }
  const std::string_view token = line.substr(0, end);
  line = trimmed(line.substr(end));
  return token;
}

std::map<std::string, std::string_view> key_values(std::string_view line) {
  std::map<std::string, std::string_view> values;
  for (line = trimmed(line); !line.empty();) {
    const std::string key = lowercase(take_token(line));
    if (!line.starts_with('=')) continue;
    line = trimmed(line.substr(1));
    const bool fresh = values.emplace(key, line.empty() ? line : take_token(line)).second;
    if (!fresh && (key == "lattice" || key == "properties" || key == "pbc" || key == "origin"))
      throw InputError(fmt::format("the key '{}' is given twice", key));
  }
  return values;
}

std::vector<double> numbers_in(std::string_view text, std::string_view key) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text, item_separators)) {
    const std::optional<double> number = parse_number(word);
    if (!number) throw InputError(fmt::format("'{}' in {} is not a number", word, key));
    numbers.push_back(*number);
  }
  return numbers;
}

Vec3 read_origin(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text, "Origin");
  if (numbers.size() != 3)
    throw InputError(
        fmt::format("Origin must be three numbers in quotes, and it has {}", numbers.size()));
  return {numbers[0], numbers[1], numbers[2]};
}

/// Three numbers are the edges of an orthogonal box.
Mat3 read_lattice(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text, "Lattice");
  if (numbers.size() == 3)
    return {Vec3{numbers[0], 0, 0}, Vec3{0, numbers[1], 0}, Vec3{0, 0, numbers[2]}};
  if (numbers.size() != 9)
    throw InputError(
        fmt::format("Lattice must be nine numbers in quotes, and it has {}", numbers.size()));
  const auto row = [&](std::size_t i) {
    return Vec3{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  };
  return {row(0), row(1), row(2)};
}

std::array<bool, 3> open_axes(std::string_view text) {
  std::vector<bool> open;
  for (const std::string_view word : split(text, item_separators)) {
    const std::string flag = lowercase(word);
    const bool yes = flag == "t" || flag == "true" || flag == "1";
    if (!yes && flag != "f" && flag != "false" && flag != "0")
      throw InputError(fmt::format("'{}' in pbc is neither T nor F", word));
    open.push_back(!yes);
  }
  if (open.size() != 1 && open.size() != 3)
    throw InputError("pbc must be three of T or F, in quotes");
  return {open.front(), open[open.size() / 2], open.back()};
}

}  // namespace

XyzHeader::XyzHeader(std::string_view line) {
  const auto values = key_values(line);
  if (values.contains("lattice")) lattice = read_lattice(values.at("lattice"));
  if (values.contains("pbc")) open = open_axes(values.at("pbc"));
  // In plain XYZ the line is a free comment, in which these words may mean anything.
  if (lattice || values.contains("properties")) {
    for (const char* key : {"cell_origin", "origin"}) {
      // Data sets also use the word for where a structure came from.
      const std::vector<std::string_view> words =
          split(values.contains(key) ? values.at(key) : "", item_separators);
      if (words.size() > 1 && parse_number(words.front())) origin = read_origin(values.at(key));
    }
    if (values.contains("units")) units = lowercase(values.at("units"));
    flat = values.contains("dimension") && values.at("dimension") == "2";
  }
  for (const char* key : {"timestep", "step"}) {
    if (values.contains(key)) step = parse_number(values.at(key));
  }
  if (values.contains("time")) time = parse_number(values.at("time"));
  declared = values.contains("properties");

  const std::vector<std::string_view> parts =
      split(declared ? values.at("properties") : "species:S:1:pos:R:3", ":");
  if (parts.size() % 3 != 0)
    throw InputError(
        "Properties must be a name, a type and a count for each, as in species:S:1:pos:R:3");
  for (std::size_t i = 0; i < parts.size(); i += 3) {
    const double count = parse_number(parts[i + 2]).value_or(0);
    if (count < 1 || count > 1e6 || count != std::floor(count))
      throw InputError(fmt::format("'{}' in Properties is not a count of columns", parts[i + 2]));
    if (!properties.emplace(lowercase(parts[i]), Property{columns, static_cast<std::size_t>(count)})
             .second) {
      throw InputError(fmt::format("Properties names '{}' twice", parts[i]));
    }
    columns += static_cast<std::size_t>(count);
  }
}

std::optional<std::size_t> XyzHeader::column(std::initializer_list<const char*> names,
                                             std::size_t count) const {
  for (const char* name : names) {
    const auto property = properties.find(name);
    if (property == properties.end()) continue;
    if (property->second.count != count)
      throw InputError(fmt::format("the property '{}' must have {} columns, not {}", name, count,
                                   property->second.count));
    return property->second.first;
  }
  return std::nullopt;
}

}  // namespace lockstep
