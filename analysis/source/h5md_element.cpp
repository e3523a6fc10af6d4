#include "source/h5md_element.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lockstep {

std::optional<H5mdElement> H5mdElement::find(const hdf5::Reader& file, const std::string& path) {
  if (!file.is_dataset(path) && !file.is_dataset(path + "/value")) return {};
  H5mdElement element(file, path);
  if (element.steps_.empty()) return {};
  return element;
}

H5mdElement::H5mdElement(const hdf5::Reader& file, std::string path)
    : file_(&file),
      path_(std::move(path)),
      dataset_(file.is_dataset(path_) ? path_ : path_ + "/value"),
      shape_(file.shape(dataset_)) {
  if (!varies()) return;
  if (shape_.empty()) file.damaged(fmt::format("its '{}' has no axis of time", dataset_));
  const u64 frames = shape_.front();
  shape_.erase(shape_.begin());
  steps_ = series<i64>(path_ + "/step", frames);
}

// A scalar is the distance between frames. A writer that is still at work may be a frame ahead in
// one dataset.
template <class Number>
std::vector<Number> H5mdElement::series(const std::string& name, u64 frames) const {
  const hdf5::Shape shape = file_->shape(name);
  std::vector<Number> numbers = file_->values<Number>(name, shape);
  if (!shape.empty()) {
    numbers.resize(std::min<u64>(frames, numbers.size()));
    return numbers;
  }
  const auto spacing = static_cast<double>(numbers.front());
  const double offset = file_->has(name, "offset") ? file_->number(name, "offset") : 0;
  if (frames > 1 << 30 ||
      !(std::abs(offset) + std::abs(spacing) * static_cast<double>(frames) < 0x1p62))
    file_->damaged(fmt::format("its '{}' is out of range", name));
  numbers.resize(frames);
  for (u64 frame = 0; frame < frames; ++frame)
    numbers[frame] = static_cast<Number>(offset + spacing * static_cast<double>(frame));
  return numbers;
}

std::vector<double> H5mdElement::times() const {
  if (!varies() || !file_->has(path_ + "/time")) return {steps_.begin(), steps_.end()};
  std::vector<double> times = series<double>(path_ + "/time", steps_.size());
  if (times.size() < steps_.size() ||
      !std::ranges::all_of(times, [](double t) { return std::isfinite(t); }))
    file_->damaged(fmt::format("its '{}' lacks the time of a frame", path_));
  return times;
}

std::string H5mdElement::unit_of(const std::string& object) const {
  return file_->has(object, "unit") ? file_->text(object, "unit") : "";
}

std::optional<u64> H5mdElement::frame_at(i64 step, u64 index) const {
  if (!varies()) return 0;
  if (index < steps_.size() && steps_[index] == step) return index;
  const auto found = std::lower_bound(steps_.begin(), steps_.end(), step);
  if (found == steps_.end() || *found != step) return {};
  return found - steps_.begin();
}

}  // namespace lockstep
