// What is drawn over a scene: the legend, the axes and the time.
#pragma once

#include "drawing/renderer.hpp"

namespace lockstep {

/// Returns the height of letters, which scales with the picture.
double letter_size(const Rectangle& area);

/// Returns the part of a picture that the annotations leave to the scene.
Rectangle room_for_scene(const Rectangle& area, bool bare);

void annotate(Canvas& canvas, const Rectangle& area, const Scene& scene, const Camera& camera,
              const Theme& theme);

}  // namespace lockstep
