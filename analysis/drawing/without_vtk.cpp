// A build without VTK has this file in the place of the others in this folder.
#include "drawing/pictures.hpp"
#include "drawing/viewer.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

[[noreturn]] void refuse_to_draw() {
  throw ResourceError(
      "drawing atoms needs VTK, and this Lockstep was built without it. Build it where VTK 9 is "
      "installed, or use `lockstep export` and another viewer");
}

}  // namespace

std::vector<std::string> run_window(const Subject& /*subject*/, const SceneOptions& /*options*/,
                                    std::FILE* /*out*/) {
  refuse_to_draw();
}

std::string render_picture(SceneSource& /*scenes*/, const SceneOptions& /*options*/) {
  refuse_to_draw();
}

void render_movie(SceneSource& /*scenes*/, const SceneOptions& /*options*/,
                  const std::filesystem::path& /*path*/) {
  refuse_to_draw();
}

}  // namespace lockstep
