#include "drawing/pictures.hpp"

#include <fmt/format.h>

#include "cli/output_mark.hpp"
#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "drawing/annotations.hpp"
#include "drawing/display.hpp"
#include "formats/file.hpp"

namespace lockstep {
namespace {

/// Draws frames with one camera and one range of colours, which suit the examples.
class Studio {
 public:
  Studio(SceneSource& scenes, const SceneOptions& options, Size size,
         const std::vector<std::size_t>& examples)
      : scenes_(scenes),
        options_(options),
        plane_(ClipPlane::parse(options.clip)),
        camera_(options.camera.empty() ? scenes.scene(examples.front()).camera : options.camera,
                options.perspective) {
    std::vector<Vec3> hull;
    for (const std::size_t index : examples) {
      for (const Vec3& point : scenes.scene(index).hull()) hull.push_back(point);
    }
    camera_.frame(hull, size.area(), room_for_scene(size.area(), options.bare));
    scenes.color_by(options.coloring(), examples);
    display_.emplace();
    renderer_ = std::make_unique<Renderer>(size, theme_, true);
  }

  void draw(std::size_t index, Canvas& canvas) {
    Scene scene = scenes_.scene(index);
    if (plane_) plane_->cut(scene);
    renderer_->set_scene(scene, options_.bare || options_.no_box ? std::nullopt : plane_);
    renderer_->capture(camera_, canvas);
    if (!options_.bare) annotate(canvas, renderer_->size().area(), scene, camera_, theme_);
  }

 private:
  SceneSource& scenes_;
  const SceneOptions& options_;
  Theme theme_ = Theme::named(options_.background);
  std::optional<ClipPlane> plane_;
  Camera camera_;
  std::optional<RenderingDisplay> display_;
  std::unique_ptr<Renderer> renderer_;
};

std::vector<std::string> encoder_words(Size size, double fps, bool gif,
                                       const std::filesystem::path& path) {
  std::vector<std::string> words = {"ffmpeg",
                                    "-loglevel",
                                    "error",
                                    "-y",
                                    "-f",
                                    "rawvideo",
                                    "-pixel_format",
                                    "rgb32",
                                    "-video_size",
                                    fmt::format("{}x{}", size.width, size.height),
                                    "-framerate",
                                    fmt::format("{}", fps),
                                    "-i",
                                    "-"};
  // A palette for each frame lets a GIF stream. Players want an MP4's sides even, and its colours
  // at half resolution.
  if (gif)
    words.insert(
        words.end(),
        {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none",
         "-f", "gif"});
  if (!gif)
    words.insert(words.end(), {"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p",
                               "-crf", "18", "-movflags", "+faststart", "-f", "mp4"});
  words.push_back("file:" + path.string());
  return words;
}

}  // namespace

std::string render_picture(SceneSource& scenes, const SceneOptions& options) {
  const Size size = Size::parse(options.size, {1600, 1200});
  const std::size_t last = scenes.frames().size() - 1;
  Canvas canvas(".png", size.width, size.height);
  Studio(scenes, options, size, {last}).draw(last, canvas);
  return canvas.finish();
}

void render_movie(SceneSource& scenes, const SceneOptions& options,
                  const std::filesystem::path& path) {
  const bool gif = extension_of(path) == ".gif";
  const Size size = Size::parse(options.size, gif ? Size{640, 480} : Size{1280, 960});
  const std::size_t count = scenes.frames().size();
  PartialFile file(path);
  Child encoder(
      encoder_words(size, options.fps, gif, file.path()),
      "a movie needs ffmpeg, which is not installed. On Debian or Ubuntu: sudo apt install ffmpeg");
  Studio studio(scenes, options, size, {0, count / 2, count - 1});
  Progress progress("render", count);
  for (std::size_t index = 0; index < count; ++index) {
    Canvas canvas(".png", size.width, size.height);
    studio.draw(index, canvas);
    encoder.send(std::as_bytes(canvas.pixels()));
    progress.advance();
  }
  encoder.finish();
  mark_movie(file.path(), gif);
  file.publish();
}

}  // namespace lockstep
