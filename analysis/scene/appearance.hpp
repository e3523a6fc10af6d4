#pragma once

#include "model/force_field.hpp"
#include "scene/scene.hpp"

namespace lockstep {

struct Look {
  Color color;
  double radius = 0;
  std::string name;  ///< The legend shows this name. Species that look alike share their element's.
};

/// Returns the colour that chemists expect for a common element.
std::optional<Color> customary_color(std::string_view symbol);

/// Returns the appearance of each species. The force field is the recorded one, if that could be
/// read.
std::vector<Look> looks_of(const Contents& contents, const Snapshot& frame,
                           const std::optional<ForceField>& force_field);

}  // namespace lockstep
