#include "forces/many_body.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cpu/language.hpp"
#include "model/elements.hpp"

namespace lockstep {

Rule many_body_rule(const char* type) {
  using namespace rules;
  return entry_rule(
      type, {{"file", text(), "The parameters, as LAMMPS reads them", required},
             {"elements", dictionary(text()),
              "A species is the file's element of the same name, unless this says otherwise: "
              "`{grip: Ni}`, or `{Ni: none}` to leave one out. An entry can use 31 elements"},
             units_key()});
}

ElementMap map_elements(const Node& node, const std::vector<std::string>& species,
                        const std::vector<std::string>& elements, std::size_t most) {
  const auto find = [&](const std::string& name) -> std::optional<u32> {
    const auto place = std::ranges::find(elements, name);
    if (place == elements.end()) return std::nullopt;
    return static_cast<u32>(place - elements.begin());
  };
  ElementMap map(species.size());
  std::ranges::transform(species, map.begin(), find);
  if (const Node* given = node.find("elements")) {
    for (const Node& element : given->children) {
      if (!find(element.text) && element.text != "none")
        throw LocatedError(element.where, fmt::format("the file has no element '{}'. It has: {}",
                                                      element.text, fmt::join(elements, ", ")));
      map[species_index(species, element.key, element.key_where)] = find(element.text);
    }
  }
  const std::set<std::optional<u32>> kinds(map.begin(), map.end());
  if (!*kinds.rbegin()) {
    throw LocatedError(node["file"].where,
                       fmt::format("the file is for {}, and the system has {}. Say which is which, "
                                   "as in elements: {{{}: {}}}",
                                   fmt::join(elements, ", "), fmt::join(species, ", "),
                                   species.front(), elements.front()));
  }
  static_assert(MOST_ELEMENTS == 32, "the default of `most` leaves one for species without any");
  if (kinds.size() - kinds.count(std::nullopt) > most)
    throw LocatedError(node["file"].where,
                       fmt::format("this entry can use up to {} elements", most));
  return map;
}

ElementMap atomic_numbers_of(const Node& node, const std::vector<std::string>& species) {
  const auto number_of = [](const std::string& name) -> std::optional<u32> {
    const std::optional<long> number = atomic_number(name);
    return number ? std::optional(static_cast<u32>(*number)) : std::nullopt;
  };
  const Node* given = node.find("elements");
  ElementMap numbers(species.size());
  for (std::size_t n = 0; n < species.size(); ++n) {
    numbers[n] = number_of(species[n]);
    if (numbers[n] || (given != nullptr && given->find(species[n]) != nullptr)) continue;
    throw LocatedError(node["type"].where,
                       fmt::format("the species '{0}' is no element. Say which it is, as in "
                                   "elements: {{{0}: Fe}}, or leave it out with {{{0}: none}}",
                                   species[n]));
  }
  if (given == nullptr) return numbers;
  for (const Node& element : given->children) {
    if (!number_of(element.text) && element.text != "none")
      throw LocatedError(element.where, fmt::format("'{}' is no element", element.text));
    numbers[species_index(species, element.key, element.key_where)] = number_of(element.text);
  }
  return numbers;
}

std::vector<u32> keep_used_elements(ElementMap& elements) {
  std::vector<u32> used;
  for (std::optional<u32>& element : elements) {
    if (!element) continue;
    const auto place = static_cast<u32>(std::ranges::find(used, *element) - used.begin());
    if (place == used.size()) used.push_back(*element);
    element = place;
  }
  return used;
}

double electronvolt_in(const UnitSystem& units, const Node& entry) {
  if (units.reduced())
    throw LocatedError(entry["type"].where,
                       fmt::format("{} is in eV and Å, so it needs units: metal or units: real",
                                   entry["type"].text));
  return units.convert(1, "eV", Dimension::energy);
}

std::vector<bool> pairs_among(const ElementMap& elements) {
  std::vector<bool> covered;
  for (const std::optional<u32>& a : elements) {
    for (const std::optional<u32>& b : elements) covered.push_back(a && b);
  }
  return covered;
}

}  // namespace lockstep
