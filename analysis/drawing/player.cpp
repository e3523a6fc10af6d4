#include "drawing/player.hpp"

#include <thread>
#include <utility>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr std::chrono::duration<double> follow_period(0.4);

void wait_for_frames(const Input& input) {
  for (bool told = false;; std::this_thread::sleep_for(follow_period)) {
    try {
      input.frames_file();
      return;
    } catch (const InputError&) {
      if (!std::exchange(told, true))
        say(stderr, "Waiting for the first frame in '{}'\n", input.path);
    }
  }
}

/// The key that steps through the colourings leaves out those that are seldom wanted.
bool suits_a_key(Property coloring, const SceneSource& scenes) {
  if (coloring >= Property::chain) return !scenes.contents().labels.empty();
  if (coloring > Property::structure && !scenes.contents().bonds.empty() && !is_stress(coloring))
    return false;
  if (coloring == Property::von_mises || coloring == Property::pressure)
    return scenes.has_stresses();
  return coloring <= Property::defects;
}

}  // namespace

Player::Player(Subject subject, SceneOptions options)
    : subject_(std::move(subject)), options_(std::move(options)), coloring_(options_.coloring()) {
  if (options_.follow) wait_for_frames(subject_.input);
  open();
}

// HDF5 shares what it knows of a file among all who have it open, so the old source is closed
// first.
void Player::open() {
  const bool at_end = options_.follow && index_ + 1 >= count();
  scenes_.reset();
  auto scenes = std::make_unique<SceneSource>(subject_, options_);
  const std::size_t last = scenes->frames().size() - 1;
  const std::size_t index = at_end ? last : std::min(index_, last);
  scenes->color_by(coloring_, std::array{last, index});
  scenes_ = std::move(scenes);
  frames_ = scenes_->frames();
  index_ = index;
  changed_ = true;
}

void Player::go_to(std::size_t index) {
  playing_ = false;
  changed_ = changed_ || index != index_;
  index_ = std::min(index, count() - 1);
}

void Player::step(int frames) {
  go_to(static_cast<std::size_t>(std::max<i64>(0, static_cast<i64>(index_) + frames)));
}

void Player::toggle_playing() { playing_ = !playing_ && count() > 1; }

std::string Player::next_coloring() {
  std::string passed_over;
  for (Property next = coloring_; scenes_;) {
    next = static_cast<Property>((static_cast<std::size_t>(next) + 1) % property_names.size());
    if (next != coloring_ && next != options_.coloring() && !suits_a_key(next, *scenes_)) continue;
    try {
      scenes_->color_by(next, std::array{count() - 1, index_});
      coloring_ = next;
      changed_ = true;
      break;
    } catch (const std::runtime_error& error) {
      passed_over = fmt::format("Not by {}: {}", name_of(next), error.what());
    }
  }
  return passed_over;
}

// A file's time is coarse, and the last write of a frame may not change it. So each change is
// followed by one more look.
void Player::look_for_frames() {
  since_look_ = {};
  try {
    std::error_code absent;
    const auto written = std::filesystem::last_write_time(subject_.input.frames_file(), absent);
    if (std::exchange(written_, written) != written) looks_due_ = 2;
    if (looks_due_ == 0) return;
    open();
    --looks_due_;
  } catch (const InputError&) {
    // The run is just ending, resuming or starting anew.
    looks_due_ = 2;
  }
}

std::optional<Scene> Player::poll() {
  if (options_.follow && since_look_.seconds() > follow_period.count()) look_for_frames();
  if (playing_ && since_step_.seconds() * options_.fps >= 1) {
    since_step_ = {};
    if (options_.follow && index_ + 1 == count()) playing_ = false;
    if (playing_) index_ = (index_ + 1) % count();
    changed_ = true;
  }
  if (!scenes_ || !std::exchange(changed_, false)) return {};
  return scenes_->scene(index_);
}

std::vector<std::string> Player::describe(u32 atom) const {
  return scenes_ ? scenes_->describe(atom) : std::vector<std::string>();
}

}  // namespace lockstep
