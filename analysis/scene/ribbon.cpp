#include "scene/ribbon.hpp"

#include <numbers>

namespace lockstep {
namespace {

constexpr int rings_per_residue = 12;
constexpr u32 ring_points = 16;

// These are half widths, in radii of the tube.
constexpr double helix_width = 4.2;
constexpr double strand_width = 3.6;
constexpr double arrow_width = 6;
constexpr double band_thickness = 0.75;

Vec3 unit(Vec3 vector) { return norm(vector) > 0 ? vector / norm(vector) : Vec3{0, 0, 1}; }

Vec3 unit_across(Vec3 vector, Vec3 tangent) {
  const Vec3 across = vector - dot(vector, tangent) * tangent;
  if (norm(across) > 1e-6) return unit(across);
  return unit(cross(tangent, std::abs(tangent.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}

double eased(double from, double to, double part) {
  part = std::clamp(part, 0.0, 1.0);
  return std::lerp(from, to, part * part * (3 - 2 * part));
}

/// The outline of a section is two half circles, which straight sides join if it is a band.
struct Section {
  double width = 1, thickness = 1;
};

class RibbonBuilder {
 public:
  RibbonBuilder(TriangleMesh& mesh, std::span<const Knot> knots, double radius)
      : mesh_(mesh), knots_(knots), radius_(radius), last_(knots.size() - 1) {
    find_slopes();
    find_sides();
  }

  void build() {
    add_cap(0, -1);
    for (std::size_t span = 0; span < last_; ++span) {
      for (int ring = 0; ring <= rings_per_residue; ++ring) {
        const double part = static_cast<double>(ring) / rings_per_residue;
        // The middle ring comes twice, so that each residue's colour has a sharp edge.
        if (2 * ring == rings_per_residue) add_ring_at(span, part, knots_[span].color);
        add_ring_at(span, part, knots_[span + (2 * ring < rings_per_residue ? 0 : 1)].color);
      }
    }
    add_cap(last_, 1);
  }

 private:
  /// The path is a natural cubic spline, which keeps a helix rounder than a local one does. Its
  /// equations are so dominated by their diagonal that a few sweeps solve them.
  void find_slopes() {
    slopes_.resize(knots_.size());
    for (int sweep = 0; sweep < 12; ++sweep) {
      for (std::size_t n = 0; n <= last_; ++n) {
        const std::size_t before = n > 0 ? n - 1 : 0;
        const std::size_t after = std::min(n + 1, last_);
        const Vec3 others =
            (n > 0 ? slopes_[before] : Vec3{}) + (n < last_ ? slopes_[after] : Vec3{});
        slopes_[n] = (3 * (knots_[after].place - knots_[before].place) - others) /
                     (2.0 * static_cast<double>(after - before));
      }
    }
  }

  /// The carbonyls of one turn of a helix add up to its axis. Those of a strand alternate, and lie
  /// in its sheet. A tube only carries its last direction on.
  void find_sides() {
    for (std::size_t n = 0; n <= last_; ++n) {
      const Vec3 tangent = unit(slopes_[n]);
      const SecondaryStructure structure = knots_[n].structure;
      Vec3 side;
      const std::size_t reach = structure == SecondaryStructure::helix ? 2 : 1;
      for (std::size_t near = n - std::min(n, reach); near < std::min(n + reach, last_ + 1);
           ++near) {
        const Vec3 carbonyl = knots_[near].carbonyl;
        if (structure == SecondaryStructure::strand || knots_[near].structure == structure)
          side += dot(side, carbonyl) < 0 ? -1.0 * carbonyl : carbonyl;
      }
      const Vec3 carried = n > 0 ? carried_from(n - 1) : Vec3{};
      side = unit_across(structure == SecondaryStructure::coil ? carried : side, tangent);
      sides_.push_back(dot(side, carried) < 0 ? -1.0 * side : side);
    }
  }

  /// Carries a knot's side along the path to the next knot, with no twist.
  Vec3 carried_from(std::size_t span, double part = 1) const {
    Vec3 side = sides_[span];
    for (int step = 1; step <= rings_per_residue; ++step)
      side = unit_across(side, tangent_at(span, part * step / rings_per_residue));
    return side;
  }

  Vec3 place_at(std::size_t span, double t) const {
    const Vec3 chord = knots_[span + 1].place - knots_[span].place;
    return knots_[span].place + t * t * (3 - 2 * t) * chord +
           t * (1 - t) * ((1 - t) * slopes_[span] - t * slopes_[span + 1]);
  }

  Vec3 tangent_at(std::size_t span, double t) const {
    const Vec3 chord = knots_[span + 1].place - knots_[span].place;
    return unit(6 * t * (1 - t) * chord + (1 - t) * (1 - 3 * t) * slopes_[span] +
                t * (3 * t - 2) * slopes_[span + 1]);
  }

  /// The twist that the next knot needs is spread evenly over the span.
  Vec3 side_at(std::size_t span, double part) const {
    const Vec3 arrived = carried_from(span);
    const double twist =
        part * std::atan2(dot(cross(arrived, sides_[span + 1]), tangent_at(span, 1)),
                          dot(arrived, sides_[span + 1]));
    const Vec3 side = carried_from(span, part);
    return std::cos(twist) * side + std::sin(twist) * cross(tangent_at(span, part), side);
  }

  bool is_tip(std::size_t n) const {
    return n > 0 && knots_[n].structure == SecondaryStructure::strand &&
           knots_[n - 1].structure == SecondaryStructure::strand &&
           (n == last_ || knots_[n + 1].structure != SecondaryStructure::strand);
  }

  Section section_of(std::size_t n) const {
    if (n == 0 || n == last_ || is_tip(n) || knots_[n].structure == SecondaryStructure::coil)
      return {};
    return {knots_[n].structure == SecondaryStructure::helix ? helix_width : strand_width,
            band_thickness};
  }

  void add_ring_at(std::size_t span, double part, Rgb color) {
    const Section from = section_of(span);
    const Section to = section_of(span + 1);
    const Section section = {is_tip(span + 1) ? std::lerp(arrow_width, to.width, part)
                                              : eased(from.width, to.width, part),
                             eased(from.thickness, to.thickness, part)};
    add_ring(place_at(span, part), tangent_at(span, part), side_at(span, part), section, color);
  }

  /// Closes an end with half a sphere. `outward` is the sign of the tangent that leads away.
  void add_cap(std::size_t n, double outward) {
    constexpr int rings = 4;
    const Vec3 tangent = unit(slopes_[n]);
    for (int ring = 0; ring <= rings; ++ring) {
      const double latitude = std::numbers::pi / 2 * (outward > 0 ? ring : ring - rings) / rings;
      const double size = std::cos(latitude);
      add_ring(knots_[n].place + radius_ * std::sin(latitude) * tangent, tangent, sides_[n],
               {size, size}, knots_[n].color, latitude);
    }
  }

  void add_ring(Vec3 centre, Vec3 tangent, Vec3 side, Section section, Rgb color,
                double latitude = 0) {
    constexpr u32 half = ring_points / 2;
    const auto first = static_cast<u32>(mesh_.vertices.size());
    for (u32 point = 0; point < ring_points; ++point) {
      const double sign = point < half ? 1 : -1;
      const double angle =
          std::numbers::pi * (static_cast<double>(point % half) / (half - 1) - 0.5);
      const Vec3 normal = sign * (std::cos(angle) * side + std::sin(angle) * cross(tangent, side));
      const Vec3 offset =
          sign * (section.width - section.thickness) * side + section.thickness * normal;
      mesh_.vertices.push_back({centre + radius_ * offset,
                                std::cos(latitude) * normal + std::sin(latitude) * tangent, color});
      if (!begun_) continue;
      const u32 here = first + point;
      const u32 next = first + (point + 1) % ring_points;
      mesh_.triangles.push_back({here - ring_points, next - ring_points, next});
      mesh_.triangles.push_back({here - ring_points, next, here});
    }
    begun_ = true;
  }

  TriangleMesh& mesh_;
  std::span<const Knot> knots_;
  double radius_;
  std::size_t last_;
  std::vector<Vec3> slopes_, sides_;
  bool begun_ = false;
};

}  // namespace

void smooth_strands(std::vector<Knot>& knots) {
  const std::vector<Knot> given = knots;
  for (std::size_t n = 1; n + 1 < knots.size(); ++n) {
    if (knots[n].structure == SecondaryStructure::strand)
      knots[n].place = 0.25 * (given[n - 1].place + given[n + 1].place) + 0.5 * given[n].place;
  }
}

void add_ribbon(TriangleMesh& mesh, std::span<const Knot> knots, double radius) {
  RibbonBuilder(mesh, knots, radius).build();
}

}  // namespace lockstep
