#pragma once

#include <functional>
#include <map>

#include "forces/potential_files.hpp"
#include "lockstep/external.hpp"
#include "model/force_field.hpp"
#include "schema/rules.hpp"

namespace lockstep {

/// An entry, and for each pair of species whether it says anything of that pair. A deck must cover
/// every pair. An entry that is not between species, such as a bias, leaves this empty.
struct CoveringEntry {
  ForceEntry entry;
  std::vector<bool> covered;
};

/// What an entry may refer to.
struct EntrySource {
  const Node& deck;
  const System& system;  ///< On the ranks after the first, it has no atoms and no topology.
  u64 atom_count;
  const UnitSystem& units;
  Problems& problems;
  const std::map<std::string, Calculator>& calculators;
};

/// Reads one validated entry of `forces`. It is made before the system is read, since an entry's
/// files may have a say in that. Failures are InputErrors.
class EntryReader {
 public:
  explicit EntryReader(const Node& entry) : node(entry) {}
  virtual ~EntryReader() = default;

  /// Returns the entry's parts. One with no name gets that of the type.
  virtual std::vector<CoveringEntry> read(const EntrySource& source) const = 0;

  /// No part reaches further.
  virtual double reach() const {
    return node.find("cutoff") != nullptr ? node["cutoff"].number : 0;
  }
  /// Adds what its files say of the masses of species.
  virtual void add_masses(std::map<std::string, double>& /*masses*/) const {}
  /// Messages about this cutoff point there.
  virtual const Node& source_of_cutoff(double /*cutoff*/) const {
    return node.find("cutoff") != nullptr ? node["cutoff"] : node;
  }
  /// Messages about a pair of species that nothing covers point there.
  virtual const Node& source_of_species() const { return node["type"]; }

  /// What those messages advise, if it knows better than the usual.
  virtual std::string advice_on_species() const { return ""; }

  const Node& node;
};

/// One `type` of the deck's `forces`.
struct ForceType {
  Rule rule;  ///< From entry_rule.
  /// It may make the entry's paths absolute. The entry must outlive the reader.
  std::function<std::unique_ptr<EntryReader>(Node& entry, PotentialFiles& files)> open;

  const std::string& name() const { return rule.keys.front().rule.choices.front(); }
};

/// For a reader that is made from just these two.
template <class Reader>
std::unique_ptr<EntryReader> open_as(Node& entry, PotentialFiles& files) {
  if constexpr (std::is_constructible_v<Reader, Node&, PotentialFiles&>) {
    return std::make_unique<Reader>(entry, files);
  } else {
    return std::make_unique<Reader>(entry);
  }
}

/// The rule of an entry, with the keys that all have.
Rule entry_rule(const char* type, const std::vector<Key>& own);
Key type_key(const char* type);
Key cutoff_key();
Key units_key();

}  // namespace lockstep
