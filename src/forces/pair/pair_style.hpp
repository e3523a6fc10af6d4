#pragma once

#include <functional>
#include <vector>

#include "cpu/language.hpp"
#include "model/pair_matrix.hpp"
#include "reference/terms.hpp"
#include "schema/rule.hpp"

namespace lockstep {

struct PairPotential;

/// The energy and the force, which is positive if it repels.
struct PairValue {
  double energy = 0;
  double force = 0;
};
using PairCurve = std::function<PairValue(double r)>;

/// The numbers of a kernel's PairRow. A formula that needs no truncation may use all seven, and
/// any other the first three.
using PairNumbers = std::array<double, 7>;

/// One formula for the energy of a pair. Each has a file in styles/, and a file of the same name
/// among the kernels.
struct PairStyle {
  /// How two species' own coefficients give those of their pair. The first is an energy.
  enum class Mixes { never, energy, energy_and_length };

  const char* type;  ///< As a deck names it.
  kernel::PairPotentialKind kernel;
  Mixes mixes = Mixes::never;
  bool ends_at_zero = false;  ///< True if the formula needs no truncation.
  /// The entry's own keys. Its coefficients are in the order of PairParameters::values.
  std::vector<Key> (*keys)();
  /// The formula before truncation, with the same bits on every host. It serves from 0 to `reach`.
  PairCurve (*curve)(const PairPotential& entry, const PairParameters& pair, double reach);

  // A style that the kernels take as a table of its curve needs neither of these.
  /// The coefficients of the kernel's formula, with energies in `quantum` times length.
  PairNumbers (*coefficients)(const PairParameters& pair, double quantum) = nullptr;
  /// The formula once more, for the reference evaluator.
  reference::Curve (*reference)(const PairParameters& pair, double r) = nullptr;

  bool tabulated() const { return kernel == kernel::POTENTIAL_TABLE; }
};

extern const PairStyle lennard_jones_style, morse_style, buckingham_style, yukawa_style, soft_style,
    table_style, expression_style;

/// Only a topology has this one, so it has no keys.
extern const PairStyle induced_dipole_style;

/// The table of all styles that a deck can name.
inline std::vector<const PairStyle*> pair_styles() {
  return {&lennard_jones_style, &morse_style, &buckingham_style, &yukawa_style,
          &soft_style,          &table_style, &expression_style};
}

}  // namespace lockstep
