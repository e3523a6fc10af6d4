#pragma once

#include "scene/backbone.hpp"
#include "scene/scene.hpp"

namespace lockstep {

/// A ribbon has one knot for each residue.
struct Knot {
  Vec3 place;
  Vec3 carbonyl;  ///< This leads from C to O, or is zero. It turns the ribbon about its path.
  SecondaryStructure structure = SecondaryStructure::coil;
  Rgb color{};
};

/// Takes the pleats out of strands, by moving their knots.
void smooth_strands(std::vector<Knot>& knots);

/// Adds a surface through two or more knots: a band for a helix, an arrow for a strand, and
/// elsewhere a tube. All sizes are in proportion to the tube's radius.
void add_ribbon(TriangleMesh& mesh, std::span<const Knot> knots, double radius);

}  // namespace lockstep
