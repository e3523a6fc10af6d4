// What is to be drawn, as plain data.
#pragma once

#include "plot/color.hpp"
#include "source/trajectory.hpp"

namespace lockstep {

enum class Coloring { species, speed, energy, displacement, structure };
inline constexpr std::array coloring_names = {"species", "speed", "energy", "displacement",
                                              "structure"};

/// As typed. Each of view, render and report uses some of these.
struct SceneOptions {
  std::string color = "species";
  std::string range;
  std::string camera;
  std::string clip;
  std::string size;
  std::string background = "white";
  double radius = 1;  ///< Times the usual one.
  double fps = 15;
  bool perspective = false;
  bool center = false;
  bool bare = false;
  bool follow = false;
};

/// It has either entries or a range.
struct Legend {
  std::string title;
  std::vector<std::pair<std::string, Color>> entries;
  std::optional<Interval> range;
};

using Rgb = std::array<unsigned char, 3>;

inline Rgb rgb_of(Color color) {
  const auto byte = [](double part) { return static_cast<unsigned char>(std::lround(255 * part)); };
  return {byte(color.red), byte(color.green), byte(color.blue)};
}

using Segment = std::pair<Vec3, Vec3>;

struct Sphere {
  u32 atom = 0;
  Vec3 centre;
  float radius = 0;
  Rgb color{};
};

/// One frame. It needs no open file.
struct Scene {
  Cell cell;
  bool has_box = true;
  int dimension = 3;
  std::vector<Sphere> spheres;  ///< By rising atom.
  std::vector<Bond> bonds;      ///< Of spheres.
  Legend legend;
  std::string caption;

  /// The box's corners, by the bits of their index.
  std::array<Vec3, 8> corners() const;
  /// Pairs of those.
  std::vector<Segment> edges() const;
  /// Points around all that is drawn.
  std::vector<Vec3> hull() const;
  /// Null if that atom is not shown.
  const Sphere* find(u32 atom) const;
};

}  // namespace lockstep
