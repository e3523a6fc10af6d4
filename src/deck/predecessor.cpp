#include "deck/predecessor.hpp"

#include <algorithm>

#include "deck/continuation.hpp"
#include "deck/sections.hpp"
#include "deck/stages/stage_parts.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/hdf5_reader.hpp"
#include "model/freedom.hpp"
#include "model/reshape.hpp"

namespace lockstep {
namespace {

u32 disturbed_by(const Checkpoint& checkpoint, const std::string& source) {
  const Node deck = parse_as_run(checkpoint.deck, source);
  if (deck.find("walls") != nullptr || !restraint_positions(checkpoint.system.extended).empty())
    return all_axes;
  Problems ignored;
  u32 conserved = all_axes;
  for (const Stage& stage : read_stages(deck, ignored)) {
    if (stage.steps > 0 && stage.first_step < checkpoint.step)
      conserved = Freedom(checkpoint.system, {}).conserved_axes(stage);
  }
  return all_axes & ~conserved;
}

}  // namespace

void Predecessor::hand_on_reference(Node& deck, const System& system) const {
  const auto restrains = [](const Node& stage) { return stage.find("restrain") != nullptr; };
  Node& section = *deck.find("system");
  if (reference && section.find("reference") == nullptr &&
      (system.molecules().restrained() || std::ranges::any_of(items_of(deck, "run"), restrains)))
    section.set("reference", *reference);
}

void Predecessor::hand_on_extents(System& system, const std::vector<Wall>& walls) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<double>& extent = extents[axis];
    if (extent && system.boundary.open[axis] && std::ranges::count(walls, axis, &Wall::axis) == 0)
      set_counted_extent(system, axis, *extent);
  }
}

Predecessor read_predecessor(const Node& system) {
  if (!is_stored_structure(system)) return {};
  const std::string& path = system["file"].text;
  if (!hdf5::Reader(path).has("/", "lockstep_checkpoint")) return {};
  const Checkpoint checkpoint = read_checkpoint(path);
  Predecessor predecessor{disturbed_by(checkpoint, path)};
  const Boundary& boundary = checkpoint.system.boundary;
  if (system.find("region") != nullptr || system.find("replicate") != nullptr) return predecessor;
  const Node deck = parse_as_run(checkpoint.deck, path);
  if (const Node* reference = deck["system"].find("reference")) predecessor.reference = *reference;
  for (std::size_t axis = 0; axis < (boundary.flat ? 2 : 3); ++axis) {
    if (boundary.open[axis]) predecessor.extents[axis] = counted_extent(checkpoint.system, axis);
  }
  return predecessor;
}

}  // namespace lockstep
