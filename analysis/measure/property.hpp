// What can be said of each atom in a frame, to colour it, to hide it or to export it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "core/integers.hpp"
#include "measure/category.hpp"

namespace lockstep {

enum class Property {
  species,
  speed,
  energy,
  displacement,
  structure,
  centrosymmetry,
  defects,
  occupancy,
  surface,
  von_mises,
  pressure,
  stress_xx,
  stress_yy,
  stress_zz,
  stress_xy,
  stress_xz,
  stress_yz,
  chain,
  residue
};

inline constexpr std::array property_names = {
    "species",        "speed",     "energy",    "displacement", "structure",
    "centrosymmetry", "defects",   "occupancy", "surface",      "von_mises",
    "pressure",       "stress_xx", "stress_yy", "stress_zz",    "stress_xy",
    "stress_xz",      "stress_yz", "chain",     "residue"};

inline const char* name_of(Property property) {
  return property_names.at(static_cast<std::size_t>(property));
}
std::optional<Property> property_named(std::string_view name);

/// Returns the classes that a property's values stand for, if they are the same in every system.
std::span<const Category> categories_of(Property property);
/// False if the values only stand for classes.
bool is_quantity(Property property);
inline bool is_stress(Property property) {
  return property >= Property::von_mises && property <= Property::stress_yz;
}
inline bool needs_sites(Property property) {
  return property == Property::defects || property == Property::occupancy;
}
/// True for the properties that no export has by itself.
inline bool is_derived(Property property) {
  return property >= Property::displacement && property <= Property::stress_yz;
}

/// The options as they were typed.
struct PropertyOptions {
  std::optional<u32> neighbors;       ///< The centrosymmetry takes so many.
  std::optional<double> atom_volume;  ///< An atom's stress is spread over this volume.
  u32 smoothing = 0;                  ///< It is averaged with that of so many neighbours.

  /// Returns the options that make this choice, each after a space.
  std::string options() const;
};

}  // namespace lockstep
