#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/system.hpp"

namespace lockstep {

enum class Truncation { none, shift, force_shift, charmm_switch, force_switch };
enum class Mixing { lorentz_berthelot, geometric };

/// Lennard-Jones parameters of two species. With a cutoff of zero they do not interact.
struct PairParameters {
  double epsilon = 0;
  double sigma = 0;
  double cutoff = 0;

  double c6() const;
  double c12() const;
};

/// Epsilon mixes geometrically. Sigma and the cutoff mix as the rule says.
PairParameters mixed(const PairParameters& a, const PairParameters& b, Mixing rule);

/// One entry of the deck's `forces`.
struct PairEntry {
  std::string name = "lj";
  Truncation truncation = Truncation::none;
  double switch_from = 0;
  bool tail_correction = false;
  std::size_t species = 1;
  std::vector<PairParameters> pairs;  ///< A symmetric matrix, by rows.

  const PairParameters& pair(std::size_t a, std::size_t b) const { return pairs[a * species + b]; }
  double longest_cutoff() const;
};

/// What a uniform fluid beyond the cutoffs would add, in energy and in energy per volume.
struct Tail {
  double energy = 0;
  double pressure = 0;
};

struct ForceField {
  std::vector<PairEntry> entries;

  double longest_cutoff() const;
  /// Whether it is not the same at every step.
  bool varies() const { return false; }
  /// With nothing in the place of each entry that does not act in this stage.
  ForceField in_stage(std::size_t /*index*/) const { return *this; }
  /// Whether an entry needs a list of pairs, and not only the cells.
  bool has_pairs() const { return true; }
  /// A word for the kind of each entry.
  std::string kinds() const { return std::to_string(entries.size()); }
  /// The sigma of a species' Lennard-Jones term with itself.
  std::optional<double> diameter(std::size_t species) const;
  /// If any entry asks for it. Take it from `in_stage`.
  std::optional<Tail> tail(const std::vector<u64>& census, double volume) const;
};

/// The fewest copies of a box along each vector that make it at least twice as wide as the cutoff.
std::array<u32, 3> copies_to_fit(const Box& box, double cutoff);

}  // namespace lockstep
