#pragma once

#include "measure/atom_properties.hpp"
#include "scene/scene.hpp"

namespace lockstep {

/// Decides in each frame which atoms and vacancies --hide and --show leave.
class AtomFilter {
 public:
  /// Throws InputError for a condition that cannot be read.
  explicit AtomFilter(const SceneOptions& options);

  /// True if the colouring or a condition has a property of this sort.
  bool involves(bool (*sort)(Property), Property coloring) const;
  /// Returns a flag for each atom of the present frame. A colouring by defects hides the lattice,
  /// unless there are conditions.
  std::vector<bool> shown_atoms(AtomProperties& properties, Property coloring) const;
  bool shows_vacancies() const;

 private:
  /// A condition is a class such as `fcc`, or a comparison such as `energy>-3`.
  struct Condition {
    Property property;
    double value;
    bool below = false, equal = false, above = false;

    bool holds(double of_atom) const {
      return of_atom < value ? below : of_atom > value ? above : equal;
    }
  };

  static Condition parse(const std::string& text, std::string_view option);

  std::vector<Condition> hide_, show_;
};

}  // namespace lockstep
