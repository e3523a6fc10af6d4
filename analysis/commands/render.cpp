#include "cli/output_mark.hpp"
#include "cli/output_path.hpp"
#include "commands/commands.hpp"
#include "drawing/pictures.hpp"
#include "drawing/viewer.hpp"
#include "formats/file.hpp"

namespace lockstep {

void view_command(const CompanionOptions& options, Json& document) {
  document["files"] = run_window(options.subject(), options.scene, options.json ? stderr : stdout);
}

void render_command(const CompanionOptions& options, Json& document) {
  const std::filesystem::path path = options.output_path(".png", {".png", ".mp4", ".gif"});
  const bool still = extension_of(path) == ".png";
  SceneSource scenes(options.subject(), options.scene, still);
  if (still) {
    write_file(path, marked(render_picture(scenes, options.scene)));
  } else {
    render_movie(scenes, options.scene, path);
  }
  document["frames"] = still ? 1 : scenes.frames().size();
  options.announce({path}, document);
}

}  // namespace lockstep
