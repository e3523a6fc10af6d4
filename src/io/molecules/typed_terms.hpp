#pragma once

#include <cmath>
#include <map>

#include "io/problems.hpp"
#include "model/topology.hpp"

namespace lockstep {

/// The coefficients of a LAMMPS data file, whose meaning the deck's styles give.
struct TypedCoefficients {
  struct Row {
    std::vector<double> values;
    Location where;
  };
  struct Section {
    std::string style;         ///< That the heading's comment names, if any.
    std::map<Link, Row> rows;  ///< By type from 1, twice over, or by two types of atom.
  };

  /// By "pair", or by the name of a Family.
  std::map<std::string, Section> sections;
  /// Whether angles count only if the deck has a style for them.
  bool optional_angles = false;
};

/// With a type and no values yet.
inline BondedTerm typed_term(Family family, u32 type, std::array<u32, 5> ids) {
  using Kind = BondedTerm::Kind;
  const Kind kind = family == Family::bond    ? Kind::harmonic_bond
                    : family == Family::angle ? Kind::harmonic_angle
                                              : Kind::periodic;
  return {kind, family, ids, {NAN, NAN}, type};
}

}  // namespace lockstep
