#include "measure/property.hpp"

#include <fmt/format.h>

#include "measure/voronoi_cells.hpp"
#include "measure/wigner_seitz.hpp"

namespace lockstep {

std::optional<Property> property_named(std::string_view name) {
  const auto index = std::ranges::find(property_names, name) - property_names.begin();
  if (index == std::ssize(property_names)) return {};
  return static_cast<Property>(index);
}

std::span<const Category> categories_of(Property property) {
  if (property == Property::structure) return structures;
  if (property == Property::defects) return defect_kinds;
  if (property == Property::surface) return surface_classes;
  return {};
}

bool is_quantity(Property property) {
  return property != Property::species && property != Property::chain &&
         categories_of(property).empty();
}

std::string PropertyOptions::options() const {
  std::string text;
  if (neighbors) text += fmt::format(" --neighbors {}", *neighbors);
  if (atom_volume) text += fmt::format(" --atom-volume {}", *atom_volume);
  if (smoothing > 0) text += fmt::format(" --smooth {}", smoothing);
  return text;
}

}  // namespace lockstep
