#include "source/setup.hpp"

#include <fmt/format.h>

#include "deck/recorded.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/trajectory/h5md_writer.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

Setup setup_of(const System& system, std::span<const u32> places) {
  Setup setup{counted_extent(system), places.empty() ? system.groups : std::vector<u32>()};
  for (const u32 place : places) {
    if (place < system.groups.size()) setup.groups.push_back(system.groups[place]);
  }
  setup.constraints = constraint_links(system.molecules());
  setup.sites = site_links(system.molecules());
  setup.restraints = held_axes(system.molecules());
  return setup;
}

Setup setup_of(const Contents& contents, bool with_constraints) {
  if (contents.setup || contents.deck.empty()) return contents.setup.value_or(Setup{});
  const std::string source = contents.name + ", its deck";
  if (!contents.checkpoint.empty() &&
      !(with_constraints && recorded_protocol(contents.deck, source).molecular))
    return setup_of(read_checkpoint(contents.checkpoint).system, contents.places);
  try {
    return setup_of(recorded_model(contents.deck, source).system, contents.places);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("this needs the files that the run began with, since '{}' does not "
                    "record its groups and constraints. {}",
                    contents.name, error.what()));
  }
}

u32 frozen_axes(const Stage& stage, const Setup& setup, u32 atom, GroupAction::Kind by) {
  const u32 groups = atom < setup.groups.size() ? setup.groups[atom] : 1;
  u32 axes = 0;
  for (const GroupAction& guide : stage.group_actions) {
    if (guide.kind == by && (groups >> guide.group & 1) != 0) axes |= guide.axes;
  }
  return axes;
}

CountedBox::CountedBox(const Trajectory& trajectory) {
  const Periodic periodic = trajectory.cell(0).periodic();
  const auto open = [&](std::size_t axis) {
    return !periodic[axis] && std::cmp_less(axis, trajectory.contents().dimension);
  };
  if (!open(0) && !open(1) && !open(2)) return;
  const Vec3 extent = setup_of(trajectory.contents(), false).extent;
  extent_ = per_axis([&](std::size_t axis) { return open(axis) ? extent[axis] : 0; });
}

Vec3 CountedBox::edges(const Cell& cell) const {
  return per_axis([&](std::size_t axis) {
    return extent_[axis] > 0 ? extent_[axis] : cell.box().aligned()[axis][axis];
  });
}

double CountedBox::volume(const Cell& cell) const {
  const Vec3 lengths = edges(cell);
  return lengths.x * lengths.y * lengths.z;
}

}  // namespace lockstep
