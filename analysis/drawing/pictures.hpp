// Pictures and movies, which need no display. Failures are InputErrors and ResourceErrors.
#pragma once

#include "scene/scene_source.hpp"

namespace lockstep {

/// Renders the last of the scenes, and returns the bytes of a PNG file.
std::string render_picture(SceneSource& scenes, const SceneOptions& options);

/// Writes an MP4 or a GIF, according to the path's extension.
void render_movie(SceneSource& scenes, const SceneOptions& options,
                  const std::filesystem::path& path);

}  // namespace lockstep
