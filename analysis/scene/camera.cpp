#include "scene/camera.hpp"

#include <numbers>

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/text.hpp"
#include "lockstep/errors.hpp"
#include "model/bonded_term.hpp"

namespace lockstep {
namespace {

constexpr double least_zoom = 0.01;
constexpr double most_zoom = 1e4;

}  // namespace

std::vector<double> number_list(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text, ", ")) {
    const std::optional<double> number = parse_number(word);
    if (!number || std::abs(*number) > 1e6) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

Camera::Camera(const std::string& text, bool with_perspective) : perspective(with_perspective) {
  static const std::map<std::string, std::string> named = {{"x", "90,0"},  {"-x", "-90,0"},
                                                           {"y", "180,0"}, {"-y", "0,0"},
                                                           {"z", "0,90"},  {"-z", "0,-90"}};
  if (text.empty()) return;
  std::vector<double> numbers = number_list(named.contains(text) ? named.at(text) : text);
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() == 3) numbers.resize(5);
  if (numbers.size() != 5 || numbers[2] < least_zoom || numbers[2] > most_zoom) {
    throw InputError(fmt::format(
        "--camera takes x, y, z, -x, -y, -z, or an azimuth and an elevation in degrees and "
        "perhaps a zoom, as in 30,20,1.5, and not '{}'",
        text));
  }
  azimuth_ = numbers[0];
  elevation_ = numbers[1];
  zoom_ = numbers[2];
  offset_ = {numbers[3], numbers[4]};
}

std::string Camera::text() const {
  return fmt::format("{:.4g},{:.4g},{:.4g},{:.4g},{:.4g}", azimuth_, elevation_,
                     pixels_per_length() / fitting_scale(), offset_.x, offset_.y);
}

Vec3 Camera::right() const { return {std::cos(azimuth_ * degree), std::sin(azimuth_ * degree), 0}; }

Vec3 Camera::backward() const {
  return std::cos(elevation_ * degree) * cross(right(), {0, 0, 1}) +
         Vec3{0, 0, std::sin(elevation_ * degree)};
}

void Camera::frame(std::vector<Vec3> hull, const Rectangle& screen, const Rectangle& room) {
  hull_ = std::move(hull);
  screen_ = screen;
  room_ = room;
  middle_ = {};
  radius_ = 0;
  for (const Vec3& point : hull_) middle_ += point / static_cast<double>(hull_.size());
  for (const Vec3& point : hull_) radius_ = std::max(radius_, norm(point - middle_));
  fitted_scale_ = fitting_scale();
}

double Camera::fitting_scale() const {
  double scale = HUGE_VAL;
  for (const Vec3& point : hull_) {
    const Vec3 from_middle = point - middle_;
    const double shrink = perspective ? 1 - dot(from_middle, backward()) / distance() : 1;
    scale = std::min({scale, shrink * room_.width() / 2 / std::abs(dot(from_middle, right())),
                      shrink * room_.height() / 2 / std::abs(dot(from_middle, up()))});
  }
  return scale;
}

void Camera::turn(double azimuth, double elevation) {
  azimuth_ = std::remainder(azimuth_ + azimuth, 360);
  elevation_ = std::clamp(elevation_ + elevation, -90.0, 90.0);
}

void Camera::shift(Point pixels) {
  offset_ = {offset_.x + pixels.x / screen_.height(), offset_.y - pixels.y / screen_.height()};
}

void Camera::magnify(double factor) {
  factor = std::clamp(zoom_ * factor, least_zoom, most_zoom) / zoom_;
  zoom_ *= factor;
  offset_ = {offset_.x * factor, offset_.y * factor};
}

Vec3 Camera::focus() const {
  const double across =
      (room_.left + room_.right - screen_.right) / 2 + offset_.x * screen_.height();
  const double upward =
      (screen_.bottom - room_.top - room_.bottom) / 2 + offset_.y * screen_.height();
  return middle_ - (across * right() + upward * up()) / pixels_per_length();
}

std::pair<Point, double> Camera::project(Vec3 point) const {
  const Vec3 offset = point - focus();
  const double scale =
      pixels_per_length() / (perspective ? 1 - dot(offset, backward()) / distance() : 1);
  return {{screen_.right / 2 + scale * dot(offset, right()),
           screen_.bottom / 2 - scale * dot(offset, up())},
          scale};
}

Ray Camera::ray_through(Point pixel) const {
  const Vec3 aside =
      ((pixel.x - screen_.right / 2) * right() + (screen_.bottom / 2 - pixel.y) * up()) /
      pixels_per_length();
  const Vec3 eye = focus() + distance() * backward() + (perspective ? Vec3{} : aside);
  const Vec3 towards = focus() + aside - eye;
  return {eye, towards / norm(towards)};
}

}  // namespace lockstep
