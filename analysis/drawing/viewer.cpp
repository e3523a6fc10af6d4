#include "drawing/viewer.hpp"

#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "cli/output_mark.hpp"
#include "cli/terminal.hpp"
#include "drawing/annotations.hpp"
#include "formats/file.hpp"

namespace lockstep {
namespace {

const std::vector<std::string> help_lines = {
    "drag\tturn",
    "right drag, Shift+drag\tshift",
    "wheel\tzoom",
    "click\tread an atom",
    "Space\tplay or pause",
    "Left, Right\tstep a frame",
    "Page Up, Page Down\tstep a tenth of the run",
    "Home, End\tthe first or the last frame",
    "c\tcolour by species, speed, energy, displacement, structure and so on",
    "x, y, z\tclip along that axis; again for the other side, and for off",
    "v\tclip facing the viewer, or stop clipping",
    "Up, Down\tmove the clipping plane",
    "1, 2, 3\tlook along x, y or z",
    "r\treset the camera",
    "p\tperspective on or off",
    "+, -\tlarger or smaller spheres",
    "s\tsave a screenshot",
    "h\tshow or hide this help",
    "q\tquit"};

}  // namespace

Viewer::Viewer(const Subject& subject, const SceneOptions& options, std::FILE* out)
    : subject_(subject), options_(options), out_(out) {
  look_from(options_.camera);
}

void Viewer::look_from(const std::string& place) {
  camera_ = Camera(place.empty() ? whole_.camera : place, camera_.perspective);
  frame_camera();
}

void Viewer::frame_camera() {
  camera_.frame(whole_.hull(), size_.area(), room_for_scene(size_.area(), false));
}

std::string Viewer::title() const {
  return fmt::format("Lockstep: {} - frame {} of {} - {}", subject_.input.path,
                     player_.numbers().first, player_.numbers().second,
                     name_of(player_.coloring()));
}

void Viewer::tell(const std::string& message) {
  message_ = message;
  if (message.empty()) return;
  say(out_, "{}\n", message);
  std::fflush(out_);
}

/// Successive calls hide the side that faces the viewer, then the other side, then neither.
void Viewer::clip_along(Vec3 axis) {
  const Vec3 facing = dot(axis, camera_.backward()) < 0 ? -1.0 * axis : axis;
  if (plane_ && plane_->normal == facing) {
    plane_ = {-1.0 * facing, 1 - plane_->place};
  } else if (plane_ && plane_->normal == -1.0 * facing) {
    plane_.reset();
  } else {
    plane_ = {facing};
  }
}

bool Viewer::press_key(const std::string& key) {
  if (key == "q" || (key == "Escape" && !help_)) return false;
  const int tenth = static_cast<int>(player_.count() / 10 + 1);
  const std::map<std::string, int> steps = {
      {"Left", -1}, {"Right", 1}, {"Prior", -tenth}, {"Next", tenth}};
  const std::map<std::string, std::string> places = {
      {"1", "x"}, {"2", "-y"}, {"3", "z"}, {"r", options_.camera}};
  const std::map<std::string, double> growth = {
      {"plus", 1.2}, {"equal", 1.2}, {"KP_Add", 1.2}, {"minus", 1 / 1.2}, {"KP_Subtract", 1 / 1.2}};
  const auto shape = [&] { return std::pair(radius_, plane_ ? plane_->text() : ""); };
  const auto before = shape();
  message_.clear();
  if (steps.contains(key)) player_.step(steps.at(key));
  if (key == "Home" || key == "End") player_.go_to(key == "Home" ? 0 : player_.count());
  if (key == "space") player_.toggle_playing();
  if (key == "c") tell(player_.next_coloring());
  if (key == "x" || key == "y" || key == "z")
    clip_along(per_axis([&](std::size_t axis) { return key[0] == "xyz"[axis] ? 1.0 : 0.0; }));
  if (key == "v") plane_ = plane_ ? std::nullopt : std::optional(ClipPlane{camera_.backward()});
  if (plane_ && (key == "Up" || key == "Down"))
    plane_->place = std::clamp(plane_->place + (key == "Up" ? 0.02 : -0.02), 0.0, 1.0);
  if (places.contains(key)) look_from(places.at(key));
  if (key == "p") camera_.perspective = !camera_.perspective;
  if (growth.contains(key)) radius_ = std::clamp(radius_ * growth.at(key), 0.05, 10.0);
  if (key == "h" || key == "question" || key == "F1" || key == "Escape") help_ = !help_;
  scene_stale_ = scene_stale_ || shape() != before;
  picture_stale_ = true;
  if (key == "s") save_screenshot();
  return true;
}

void Viewer::press_button(Point at, bool turns) {
  using Part = ControlBar::Part;
  const Part part = ControlBar(size_).part_at(at);
  if (part == Part::back || part == Part::forward) player_.step(part == Part::back ? -1 : 1);
  if (part == Part::play) player_.toggle_playing();
  drag_ = part == Part::slider ? Drag::slider
          : part != Part::none ? Drag::none
          : turns              ? Drag::turn
                               : Drag::shift;
  pressed_ = mouse_ = at;
  picture_stale_ = true;
  move_mouse(at);
}

void Viewer::move_mouse(Point to) {
  const Point moved = {to.x - mouse_.x, to.y - mouse_.y};
  if (drag_ == Drag::slider) player_.go_to(ControlBar(size_).frame_at(to, player_.count()));
  if (drag_ == Drag::turn) camera_.turn(-0.4 * moved.x, 0.4 * moved.y);
  if (drag_ == Drag::shift) camera_.shift(moved);
  picture_stale_ = picture_stale_ || drag_ != Drag::none;
  mouse_ = to;
}

void Viewer::release_button(Point at) {
  if (std::exchange(drag_, Drag::none) == Drag::turn &&
      std::hypot(at.x - pressed_.x, at.y - pressed_.y) < 4)
    pick(at);
}

void Viewer::zoom(double factor) {
  camera_.magnify(factor);
  picture_stale_ = true;
}

void Viewer::pick(Point at) {
  prepare_scene();
  const Ray ray = camera_.ray_through(at);
  double nearest = HUGE_VAL;
  picked_.reset();
  for (const Sphere& sphere : shown_.spheres) {
    const double along = dot(sphere.centre - ray.origin, ray.direction);
    const Vec3 aside = sphere.centre - ray.origin - along * ray.direction;
    // The atoms that a ribbon follows have no spheres of their own.
    const double radius = sphere.radius > 0 ? sphere.radius : 1.5;
    const double inside = radius * radius - dot(aside, aside);
    if (inside < 0 || along - std::sqrt(inside) >= nearest) continue;
    nearest = along - std::sqrt(inside);
    picked_ = sphere.atom;
  }
  if (picked_) tell(fmt::format("{}", fmt::join(player_.describe(*picked_), "; ")));
  message_.clear();
  picture_stale_ = true;
}

void Viewer::save_screenshot() {
  prepare_scene();
  std::string path;
  for (int number = 1; path.empty() || exists(std::filesystem::symlink_status(path)); ++number)
    path = fmt::format("{}-{}.png", subject_.input.stem(), number);
  Canvas canvas(".png", size_.width, size_.height);
  renderer_.capture(camera_, canvas);
  annotate(canvas, size_.area(), shown_, camera_, theme_);
  write_file(path, marked(canvas.finish()));
  screenshots_.push_back(path);
  tell(fmt::format("Saved {}. For render: {}", path, render_options()));
}

std::string Viewer::render_options() const {
  const u64 frame = player_.numbers().first;
  std::string text = player_.coloring() == Property::displacement && player_.first_number() > 0
                         ? fmt::format("--frames {}:{}", player_.first_number(), frame + 1)
                         : fmt::format("--frame {}", frame);
  text += fmt::format(" --color {} --camera={}", name_of(player_.coloring()), camera_.text());
  text += subject_.atoms.options();
  if (options_.style != SceneOptions().style) text += " --style " + options_.style;
  if (!options_.sticks.empty()) text += " --sticks " + shell_word(options_.sticks);
  if (!options_.focus.empty()) text += " --focus " + shell_word(options_.focus);
  // A reference with no fit is only for defects, and the colouring may have changed.
  if (!options_.fit.selection.empty() ||
      AtomFilter(options_).involves(needs_sites, player_.coloring()))
    text += options_.fit.options();
  text += options_.properties.options();
  for (const std::string& condition : options_.hide) text += " --hide " + shell_word(condition);
  for (const std::string& condition : options_.show) text += " --show " + shell_word(condition);
  if (options_.no_box) text += " --no-box";
  if (options_.background != SceneOptions().background)
    text += " --background " + options_.background;
  if (options_.center) text += " --center";
  if (const std::optional<Interval>& range = shown_.legend.range)
    text += fmt::format(" --range={:.5g}:{:.5g}", range->low, range->high);
  if (camera_.perspective) text += " --perspective";
  if (plane_) text += fmt::format(" --clip={}", plane_->text());
  if (const double radius = radius_ * options_.radius; radius != 1)
    text += fmt::format(" --radius {:.3g}", radius);
  return text;
}

void Viewer::prepare_scene() {
  if (std::optional<Scene> next = player_.poll()) {
    whole_ = std::move(*next);
    scene_stale_ = true;
  }
  if (!std::exchange(scene_stale_, false)) return;
  shown_ = whole_;
  if (plane_) plane_->cut(shown_);
  for (Sphere& sphere : shown_.spheres) sphere.radius *= static_cast<float>(radius_);
  renderer_.set_scene(shown_, plane_);
  picture_stale_ = true;
}

void Viewer::draw() {
  const ControlBar bar(size_);
  Canvas layer(".png", size_.width, size_.height);
  if (const Sphere* sphere = picked_ ? shown_.find(*picked_) : nullptr) {
    const auto [at, scale] = camera_.project(sphere->centre);
    layer.ring(at, scale * sphere->radius + 2, theme_.ink, 5);
    layer.ring(at, scale * sphere->radius + 2, distinct_color(7), 3);
    if (!help_) draw_card(layer, theme_, {12, 48}, player_.describe(sphere->atom));
  }
  annotate(layer, bar.above(), shown_, camera_, theme_);
  bar.draw(layer, theme_, player_.playing(), player_.index(), player_.count(),
           fmt::format("frame {} of {}", player_.numbers().first, player_.numbers().second));
  if (!message_.empty()) draw_card(layer, theme_, {12, bar.above().bottom - 44}, {message_});
  if (help_) draw_card(layer, theme_, {12, 48}, help_lines);
  renderer_.show(camera_, layer);
}

bool Viewer::update() {
  if (renderer_.size() != size_) {
    size_ = renderer_.size();
    frame_camera();
    picture_stale_ = true;
  }
  prepare_scene();
  if (!std::exchange(picture_stale_, false)) return false;
  draw();
  return true;
}

void Viewer::report(const std::string& trouble) {
  if (player_.playing()) player_.toggle_playing();
  tell(trouble);
  picture_stale_ = true;
}

}  // namespace lockstep
