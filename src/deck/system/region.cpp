#include <algorithm>

#include "deck/system/system_parts.hpp"

namespace lockstep {

Vec3 direction_of(const Node& node) {
  Vec3 vector;
  if (node.kind == Node::Kind::list) {
    vector = vector_of(node);
  } else {
    vector[static_cast<std::size_t>(node.text[0] - 'x')] = 1;
  }
  if (!(norm(vector) > 1e-12)) throw LocatedError(node.where, "a direction cannot be zero");
  return vector / norm(vector);
}

Region read_region(const Node* node, const Box& box, Vec3 corner) {
  Region region;
  if (node == nullptr) return region;
  const auto is_shape = [](const Node& child) { return child.key != "outside"; };
  if (std::ranges::count_if(node->children, is_shape) != 1)
    throw LocatedError(node->where,
                       "a region is one of 'sphere', 'cylinder', 'slab', 'block' and "
                       "'half_space', or else a 'union' or an 'intersection' of regions");
  const Node& shape = *std::ranges::find_if(node->children, is_shape);
  const Node* outside = node->find("outside");
  const Node* centre = shape.find("center");
  const Node* radius = shape.find("radius");
  const Node* own_axis = shape.find("axis");
  region.outside = outside != nullptr && outside->is_true();
  region.centre =
      centre != nullptr ? vector_of(*centre) : (corner + Vec3{0.5, 0.5, 0.5}) * box.vectors();
  region.radius = radius != nullptr ? radius->number : 0;
  if (const Node* normal = shape.find("normal")) region.normal = direction_of(*normal);
  if (shape.kind == Node::Kind::list) {
    for (const Node& item : shape.children)
      (shape.key == "union" ? region.any_of : region.all_of)
          .push_back(read_region(&item, box, corner));
  }

  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const bool along = own_axis != nullptr && own_axis->text == name;
    region.round[axis] = radius != nullptr && !along;
    if (shape.key == "slab" && along) {
      region.low[axis] = region.centre[axis] - shape["thickness"].number / 2;
      region.high[axis] = region.centre[axis] + shape["thickness"].number / 2;
    }
    if (const Node* range = shape.find(name)) {
      region.low[axis] = range->children[0].number;
      region.high[axis] = range->children[1].number;
      if (region.low[axis] >= region.high[axis])
        throw LocatedError(range->where, "the lower bound comes first");
    }
  }
  return region;
}

}  // namespace lockstep
