#pragma once

#include <map>
#include <set>

#include "model/topology.hpp"

namespace lockstep {

/// Chooses the first location of each atom, whatever its label is.
class Conformers {
 public:
  /// `place` tells the atom's residue from all others. `location` is empty if it has only one.
  bool keeps(const std::string& place, const AtomLabel& atom, const std::string& location) {
    if (place != place_) unlabelled_.clear();
    place_ = place;
    if (location.empty()) {
      unlabelled_.insert(atom.name);
      return true;
    }
    Residue& residue = labelled_.try_emplace(place, Residue{atom.residue, location}).first->second;
    // The alternative can be another kind of residue, with other atoms.
    if (location != residue.location && atom.residue != residue.name) return false;
    return !unlabelled_.contains(atom.name) &&
           residue.locations.try_emplace(atom.name, location).first->second == location;
  }

 private:
  struct Residue {
    std::string name, location;                    ///< Of its first atom with a label.
    std::map<std::string, std::string> locations;  ///< By the atom's name.
  };

  std::map<std::string, Residue> labelled_;
  std::string place_;
  std::set<std::string> unlabelled_;  ///< The names of the atoms at `place_`.
};

}  // namespace lockstep
