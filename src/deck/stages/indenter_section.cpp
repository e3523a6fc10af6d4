// The indenter of a stage.
#include <fmt/format.h>

#include <algorithm>

#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "schema/rules.hpp"

namespace lockstep {

Rule indenter_rule() {
  using namespace rules;
  const auto vector = [](Dimension dimension) {
    return by_axis(positive(dimension, -1e9, 1e9), "0");
  };
  return table(
      {{"center", vector(Dimension::length),
        "Where its centre is as the stage begins. Default: where the last indenter ended"},
       {"radius", positive(Dimension::length, 1e-2, 1e6), "Default: that of the last indenter"},
       {"k", positive(Dimension::none, 1e-6, 1e6),
        "An atom at a depth d in the sphere feels the force k d². It is a bare number, in the "
        "deck's units. Default: that of the last indenter"},
       {"velocity", vector(Dimension::velocity), "Default: zero"}});
}

void read_indenter(Stage& stage, const Node& node, std::span<const Stage> earlier) {
  std::optional<Indenter> last;
  for (const Stage& other : earlier) {
    if (!other.indenter) continue;
    last = other.indenter;
    last->center = last->center_after(other.elapsed(other.first_step + other.steps));
  }
  const auto given = [&](const char* key) {
    if (node.find(key) == nullptr && !last)
      throw LocatedError(node.where, fmt::format("the first indenter needs '{}'", key));
    return node.find(key);
  };
  Indenter indenter = last.value_or(Indenter{});
  if (const Node* center = given("center")) indenter.center = vector_of(*center);
  if (const Node* radius = given("radius")) indenter.radius = radius->number;
  if (const Node* k = given("k")) indenter.k = k->number;
  const Node* velocity = node.find("velocity");
  indenter.velocity = velocity != nullptr ? vector_of(*velocity) : Vec3{};
  if (velocity != nullptr && stage.instant())
    throw LocatedError(
        velocity->key_where,
        "this stage takes no time, so the indenter cannot move in it. Give a 'center'");
  stage.indenter = indenter;
}

void check_indenter(const Indenter& indenter, const Stage& stage, const Node& node,
                    const System& system) {
  if (stage.drives_tilts())
    throw LocatedError(node.key_where, "an indenter cannot act while the box is sheared");
  if (system.boundary.flat && (indenter.center.z != 0 || indenter.velocity.z != 0))
    throw LocatedError(node.key_where, "there is no z in two dimensions");
  // Each atom feels only the nearest image of the sphere, and the cap that is in the sample may be
  // much narrower than the sphere.
  const bool bulk = !system.boundary.flat && system.boundary.open == std::array<bool, 3>{};
  if (bulk && 2 * indenter.radius > system.box.smallest_width())
    throw LocatedError(node.key_where,
                       "the indenter is wider than the periodic box. Open the axis along which it "
                       "comes, with system.periodic");
}

}  // namespace lockstep
