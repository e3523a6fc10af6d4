// What potentials share whose parameters belong to elements, and come from a file.
#pragma once

#include <optional>

#include "cpu/language.hpp"
#include "forces/force_type.hpp"

namespace lockstep {

/// The element of each species, if the entry covers it.
using ElementMap = std::vector<std::optional<u32>>;

/// The rule of an entry that has a `file` and `elements`.
Rule many_body_rule(const char* type);

/// A species is the element of its own name, unless the entry's `elements` says otherwise.
/// `most` limits how many it may use. The species that have no element count as one.
ElementMap map_elements(const Node& node, const std::vector<std::string>& species,
                        const std::vector<std::string>& elements,
                        std::optional<u32> most = MOST_ELEMENTS);

/// Gives each species the mass that the entry's file has for its element, unless it has one.
void add_file_masses(const Node& node, const std::vector<std::string>& elements,
                     const std::vector<double>& file_masses, std::map<std::string, double>& masses);

/// As map_elements, for an entry that has no file, and takes any element. It gives atomic numbers.
ElementMap atomic_numbers_of(const Node& node, const std::vector<std::string>& species);

/// Numbers the elements that are in use from 0, and returns the number that each had.
std::vector<u32> keep_used_elements(ElementMap& elements);

/// For an entry that is in eV and Å by its nature. Returns an eV in the deck's unit.
double electronvolt_in(const UnitSystem& units, const Node& entry);

/// Returns whether both species of each pair have an element.
std::vector<bool> pairs_among(const ElementMap& elements);

/// An entry whose cutoff and species are those of its file.
class ManyBodyReader : public EntryReader {
 public:
  using EntryReader::EntryReader;
  const Node& source_of_cutoff(double /*cutoff*/) const override { return node["file"]; }
  const Node& source_of_species() const override { return node["file"]; }
};

}  // namespace lockstep
