#include "forces/many_body.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "model/elements.hpp"

namespace lockstep {

namespace {

/// Gives each species the element that `find` has for its name, or for its name under `elements`.
/// `unknown` words the error for an element that it lacks.
ElementMap elements_by_name(const Node& node, const std::vector<std::string>& species,
                            const std::function<std::optional<u32>(const std::string&)>& find,
                            const std::function<std::string(const std::string&)>& unknown) {
  ElementMap map(species.size());
  std::ranges::transform(species, map.begin(), find);
  if (const Node* given = node.find("elements")) {
    for (const Node& element : given->children) {
      if (!find(element.text) && element.text != "none")
        throw LocatedError(element.where, unknown(element.text));
      map[species_index(species, element.key, element.key_where)] = find(element.text);
    }
  }
  return map;
}

}  // namespace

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
                        const std::vector<std::string>& elements, std::optional<u32> most) {
  const auto find = [&](const std::string& name) -> std::optional<u32> {
    const auto place = std::ranges::find(elements, name);
    if (place == elements.end()) return std::nullopt;
    return static_cast<u32>(place - elements.begin());
  };
  ElementMap map = elements_by_name(node, species, find, [&](const std::string& name) {
    return fmt::format("the file has no element '{}'. It has: {}", name, fmt::join(elements, ", "));
  });
  const std::set<std::optional<u32>> kinds(map.begin(), map.end());
  if (!*kinds.rbegin()) {
    throw LocatedError(node[node.find("library") != nullptr ? "library_elements" : "file"].where,
                       fmt::format("the file is for {}, and the system has {}. Say which is which, "
                                   "as in elements: {{{}: {}}}",
                                   fmt::join(elements, ", "), fmt::join(species, ", "),
                                   species.front(), elements.front()));
  }
  if (most && kinds.size() > *most)
    throw LocatedError(node["file"].where,
                       fmt::format("this entry can use up to {} elements", *most - 1));
  return map;
}

void add_file_masses(const Node& node, const std::vector<std::string>& elements,
                     const std::vector<double>& file_masses,
                     std::map<std::string, double>& masses) {
  const Node* mapping = node.find("elements");
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (mapping == nullptr || mapping->find(elements[i]) == nullptr)
      masses.emplace(elements[i], file_masses[i]);
    if (mapping == nullptr) continue;
    for (const Node& species : mapping->children) {
      if (species.text == elements[i]) masses.emplace(species.key, file_masses[i]);
    }
  }
}

ElementMap atomic_numbers_of(const Node& node, const std::vector<std::string>& species) {
  const auto number_of = [](const std::string& name) -> std::optional<u32> {
    const std::optional<long> number = atomic_number(name);
    return number ? std::optional(static_cast<u32>(*number)) : std::nullopt;
  };
  const Node* given = node.find("elements");
  for (const std::string& name : species) {
    if (number_of(name) || (given != nullptr && given->find(name) != nullptr)) continue;
    throw LocatedError(node["type"].where,
                       fmt::format("the species '{0}' is no element. Say which it is, as in "
                                   "elements: {{{0}: Fe}}, or leave it out with {{{0}: none}}",
                                   name));
  }
  return elements_by_name(node, species, number_of, [](const std::string& name) {
    return fmt::format("'{}' is no element", name);
  });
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
