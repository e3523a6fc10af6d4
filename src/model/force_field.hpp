#pragma once

#include "model/potential.hpp"

namespace lockstep {

/// One entry of the deck's `forces`, or one of the parts of a topology's.
struct ForceEntry {
  std::string name;
  std::shared_ptr<const Potential> potential;
  std::vector<std::size_t> stages;  ///< In which it acts. With none, it acts in all.
  /// The entry of the deck's `forces` that it is from, and its place among the parts of that. The
  /// entries that other keys add have none.
  std::optional<std::array<std::size_t, 2>> source;

  /// Null if the potential is of another kind.
  template <class Kind>
  const Kind* as() const {
    return dynamic_cast<const Kind*>(potential.get());
  }
  bool acts_in(std::size_t stage) const;
};

struct ForceField {
  std::vector<ForceEntry> entries;

  double longest_cutoff() const;
  /// Whether it is not the same at every step.
  bool varies() const;
  /// Has only the entries that act in this stage.
  ForceField in_stage(std::size_t index) const;
  /// True if the parameters of an entry change over a stage.
  bool ramped() const;
  /// Those of each entry in turn, by the names of their columns.
  std::vector<ForceQuantity> quantities() const;
  /// True if each row of thermo is a sample of a free energy.
  bool samples() const;
  /// Returns the part of a list in that order that belongs to one entry.
  std::span<const double> quantities_of(std::size_t entry, std::span<const double> all) const;
  /// The first entry that has this kind of potential, or null.
  template <class Kind>
  const Kind* find() const {
    for (const ForceEntry& entry : entries) {
      if (const Kind* own = entry.as<Kind>()) return own;
    }
    return nullptr;
  }
  bool has_mesh() const;
  /// True if an entry is.
  bool external() const;
  /// True if all entries can search for an atom's nearest image, and so allow longest_cutoff_in.
  bool searches_images() const;
  /// True if the box has room for the cutoff of a part of this force field.
  bool fits(double cutoff, const Box& box) const;
  /// The points of the mesh that a stage has on this system, or zeros.
  std::array<u32, 3> mesh_on(const System& system) const;
  /// A word for the kind of each entry.
  std::string kinds() const;
  /// The sigma of a species' Lennard-Jones term with itself.
  std::optional<double> diameter(std::size_t species) const;
  /// If any entry asks for it. Take it from `in_stage`.
  std::optional<Tail> tail(const std::vector<u64>& species_counts, double volume) const;
};

/// The fewest copies of a box along each vector that make it at least twice as wide as the cutoff.
std::array<u32, 3> copies_to_fit(const Box& box, double cutoff);

}  // namespace lockstep
