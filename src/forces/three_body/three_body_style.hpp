#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

#include "cpu/language.hpp"
#include "formats/problems.hpp"

namespace lockstep {

struct ThreeBodyPotential;

/// The reference evaluator's bond from an atom to a neighbour. Only energies are written for it. A
/// complex step gives their gradients, exact to rounding (Squire and Trapp, 1998).
struct ComplexBond {
  using Number = std::complex<double>;

  u32 element;
  std::array<Number, 3> offset;

  Number times(const ComplexBond& other) const {
    return offset[0] * other.offset[0] + offset[1] * other.offset[1] + offset[2] * other.offset[2];
  }
  Number length() const { return std::sqrt(times(*this)); }
  Number cosine(const ComplexBond& other) const {
    return times(other) / (length() * other.length());
  }
};

/// One formula for an atom's energy from its bonds. Each has a file here, and one among the
/// kernels.
struct ThreeBodyStyle {
  /// A number of an entry in LAMMPS's file. Its range keeps the formula within float32.
  struct Column {
    const char* name;
    double least = 0;
    double most = 1e6;
    bool is_energy = false;
    bool optional = false;  ///< Only the last can be. It is then zero.
  };
  /// Those of one triplet of elements, in the order of the columns.
  using Parameters = std::vector<double>;
  /// The parts of a kernel's Triplet.
  using Parts = std::array<std::array<double, 4>, TRIPLET_PARTS>;

  const char* type;   ///< As a deck names it.
  const char* title;  ///< As a message names it.
  kernel::ThreeBodyPotentialKind kernel;
  std::span<const Column> columns;
  /// Throws LocatedError if the numbers do not fit together. It may be null.
  void (*check)(const Parameters& v, const Location& where) = nullptr;
  double (*cutoff)(const Parameters& v);
  /// True if the triplet ijk has a cutoff of its own for the bond ik.
  bool cutoff_by_triplet = false;
  /// True if the formula has a constant in eV. An eV in the deck's unit then follows the columns.
  bool needs_electronvolt = false;
  /// `mirror` is the triplet ikj. Energies are in `quantum` times length.
  Parts (*parts)(const Parameters& v, const Parameters& mirror, double quantum);
  ComplexBond::Number (*reference_energy)(const ThreeBodyPotential& entry, u32 own,
                                          const std::vector<ComplexBond>& bonds);
};

extern const ThreeBodyStyle stillinger_weber_style, tersoff_style, tersoff_zbl_style,
    tersoff_mod_style;

/// The table of all styles.
inline std::vector<const ThreeBodyStyle*> three_body_styles() {
  return {&stillinger_weber_style, &tersoff_style, &tersoff_zbl_style, &tersoff_mod_style};
}

}  // namespace lockstep
