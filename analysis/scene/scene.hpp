// What is to be drawn, as plain data.
#pragma once

#include "measure/property.hpp"
#include "source/placement.hpp"

namespace lockstep {

/// The options as they were typed. Each of view, render and report uses some of them.
struct SceneOptions {
  std::string color;
  std::string style = "spheres";
  std::string sticks, focus;  ///< These are selections.
  FitChoice fit;
  PropertyOptions properties;
  std::vector<std::string> hide, show;  ///< These are conditions.
  std::string range;
  std::string camera;
  std::string clip;
  std::string size;
  std::string background = "white";
  double radius = 1;  ///< This multiplies the usual radius.
  double fps = 15;
  bool perspective = false;
  bool center = false;
  bool bare = false;
  bool no_box = false;
  bool follow = false;

  bool has_backbone() const { return style == "ribbon" || style == "tube"; }
  Property coloring() const;
};

/// A legend has either entries or a range.
struct Legend {
  std::string title;
  std::vector<std::pair<std::string, Color>> entries;
  std::optional<Interval> range;

  /// Returns the colour at a place from 0 to 1 along the range. One that lies evenly about zero
  /// shows the sign.
  Color color_at(double place) const {
    return range && range->low == -range->high ? diverging_color(place) : scale_color(place);
  }
};

using Rgb = std::array<unsigned char, 3>;

inline Rgb rgb_of(Color color) {
  const auto byte = [](double part) { return static_cast<unsigned char>(std::lround(255 * part)); };
  return {byte(color.red), byte(color.green), byte(color.blue)};
}

using Segment = std::pair<Vec3, Vec3>;

struct Sphere {
  u32 atom = 0;  ///< Vacancies are numbered after the atoms.
  Vec3 centre;
  float radius = 0;
  Rgb color{};
};

struct TriangleMesh {
  struct Vertex {
    Vec3 place, normal;
    Rgb color{};
  };

  std::vector<Vertex> vertices;
  std::vector<std::array<u32, 3>> triangles;  ///< From outside, their corners run anticlockwise.
};

/// What the camera frames, if that is not the box.
struct CloseUp {
  std::vector<Vec3> points;
  double margin = 0;
  bool clears_view = false;  ///< True if what lies in front of the points is cut away.
};

/// A scene shows one frame, and needs no open file.
struct Scene {
  Cell cell;
  bool has_box = true;
  int dimension = 3;
  std::vector<Sphere> spheres;  ///< The spheres are in the order of their atoms.
  std::vector<Bond> bonds;      ///< The bonds join spheres, by their indices.
  Legend legend;
  std::string caption;
  double bond_width = 0.45;  ///< A bond has this part of the radius of its smaller sphere.
  TriangleMesh mesh;
  std::optional<CloseUp> close_up;
  std::string camera;  ///< This is the view that suits the scene, or empty for the usual one.
  Bounds hidden;       ///< The spheres that were removed lie between these fractions of the cell.
  float hidden_radius = 0;  ///< This is the radius of the largest of them.

  /// Returns the box's corners. Each bit of an index stands for a box vector.
  std::array<Vec3, 8> corners() const;
  /// Returns the box's edges, as pairs of corners.
  std::vector<Segment> edges() const;
  /// Returns points that enclose all that is drawn.
  std::vector<Vec3> hull() const;
  /// Returns null if that atom is not shown.
  const Sphere* find(u32 atom) const;
  /// Takes these spheres and their bonds out. The hull stays as it is.
  void remove(const std::function<bool(const Sphere&)>& unwanted);
};

}  // namespace lockstep
