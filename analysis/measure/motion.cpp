#include "measure/motion.hpp"

#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "source/molecules.hpp"
#include "source/setup.hpp"

namespace lockstep {
namespace {

std::vector<u64> unbroken_frames(const Trajectory& trajectory, const Settings& settings,
                                 AtomSeries series) {
  const Contents& contents = trajectory.contents();
  const Timeline& timeline = contents.timeline;
  const auto usable = [&](u64 frame) {
    return series != AtomSeries::velocities || trajectory.has(velocities_field, frame);
  };
  if (!std::ranges::any_of(choose_frames(timeline, {}), usable)) throw_missing_velocities(contents);
  std::vector<u64> frames = choose_frames(timeline, settings.frames, usable);
  if (timeline.stage_of.empty()) return frames;

  // A minimisation at the end of a run is not part of its dynamics.
  if (frames.size() > 1 && timeline.stages[timeline.stage_of[frames.back()]].minimization)
    frames.pop_back();
  require_no_jumps(timeline, frames.front(), frames.back(), contents.anyway);
  for (u32 index = timeline.stage_of[frames.front()] + 1; index <= timeline.stage_of[frames.back()];
       ++index) {
    if (!timeline.stages[index].minimization) continue;
    refuse_unless(contents.anyway,
                  fmt::format("stage '{}' minimises between these frames, which is "
                              "no motion. Choose a part with --stage or --time",
                              timeline.stages[index].name));
  }
  return frames;
}

/// Atoms that are held or restrained give the box a frame of rest of its own.
bool is_anchored(const Stage& stage) {
  return stage.has(GroupAction::Kind::freeze) || stage.has(GroupAction::Kind::position_restraint);
}

/// Returns the atoms of the whole system that the topology's restraints hold in any of the stages,
/// with their axes.
std::map<u32, u32> restrained_axes(const Contents& contents, const std::vector<Stage>& stages) {
  std::map<u32, u32> axes;
  if (!contents.setup) return axes;
  for (const HeldAxes& held : contents.setup->restraints) {
    if (std::ranges::any_of(stages, [&](const Stage& stage) {
          return stage.restraint_set == held.restraint_set && stage.restraint_scale != Setpoint{};
        }))
      axes[held.id] |= held.axes;
  }
  return axes;
}

bool has_langevin(const Stage& stage) { return stage.has(&Thermostat::has_friction); }

/// True if the whole system may keep a net momentum in one of these stages.
bool may_drift(const Contents& contents, const std::vector<Stage>& chosen) {
  bool drifts = contents.starts_with_drift;
  bool disturbed = false;
  for (const Stage& stage : contents.timeline.stages) {
    if (stage.initial_temperature) drifts = false;
    if (stage.steps == 0) continue;
    const bool disturbs =
        has_langevin(stage) || !stage.group_actions.empty() || stage.indenter ||
        std::ranges::any_of(stage.thermostats, [](const Thermostat& one) { return one.group > 0; });
    drifts = disturbs || (drifts && !(disturbed && contents.stops_drift));
    disturbed = disturbs;
    if (drifts && !has_langevin(stage) && !is_anchored(stage) &&
        std::ranges::count(chosen, stage.index, &Stage::index) > 0)
      return true;
  }
  return false;
}

/// Subtracting the motion of the centre of mass also removes this fraction of a molecule's own
/// diffusion.
double largest_share_of_mass(const Contents& contents) {
  const std::vector<u32> molecules = molecules_of(contents);
  std::vector<double> masses(std::ranges::max(molecules) + 1);
  double total = 0;
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    masses[molecules[atom]] += contents.mass(atom);
    total += contents.mass(atom);
  }
  return std::ranges::max(masses) / total;
}

bool counts_against_box(const Contents& contents, const std::vector<Stage>& stages) {
  if (!contents.places.empty() && may_drift(contents, stages)) {
    throw InputError(fmt::format(
        "'{}' has only a group, so the drift of the whole system's centre of mass is not known. "
        "Give --keep-drift to count the motion against the box",
        contents.name));
  }
  return !contents.places.empty() || contents.atoms() == 1 ||
         std::ranges::any_of(stages, is_anchored) ||
         (!stages.empty() && std::ranges::all_of(stages, has_langevin) &&
          largest_share_of_mass(contents) > 0.02);
}

/// Between walls or within a film, atoms diffuse only along the periodic axes.
u32 unconfined_axes(const Trajectory& trajectory, u32 held) {
  const Cell cell = trajectory.cell(0);
  const u32 axes = (1u << trajectory.contents().dimension) - 1;
  if (cell.box().turned()) return axes;
  u32 periodic = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) periodic |= u32{cell.periodic()[axis]} << axis;
  for (const u32 choice : {axes & periodic & ~held, axes & ~held}) {
    if (choice != 0) return choice;
  }
  throw InputError("these atoms are held along different axes. Choose some with --species");
}

}  // namespace

Motion Motion::of(const Trajectory& trajectory, const Settings& settings, AtomSeries series) {
  const Contents& contents = trajectory.contents();
  std::vector<u64> frames = unbroken_frames(trajectory, settings, series);
  std::vector<u32> atoms = choose_atoms(trajectory, settings.atoms, frames.front());
  const std::vector<Stage> stages = stages_between(contents.timeline, frames);

  const Setup setup =
      std::ranges::any_of(stages, is_anchored) ? setup_of(contents, false) : Setup{};
  const u32 axes = (1u << contents.dimension) - 1;
  const auto axes_frozen_by = [&](GroupAction::Kind kind, u32 atom) {
    u32 held = 0;
    for (const Stage& stage : stages) held |= frozen_axes(stage, setup, atom, kind) & axes;
    return held;
  };
  const std::map<u32, u32> restrained = restrained_axes(contents, stages);
  const auto bound_axes = [&](u32 atom) {
    const auto held = restrained.find(contents.places.empty() ? atom : contents.places[atom]);
    return (held != restrained.end() ? held->second & axes : 0) |
           axes_frozen_by(GroupAction::Kind::freeze, atom) |
           axes_frozen_by(GroupAction::Kind::position_restraint, atom);
  };
  // Restrained atoms cannot diffuse either, so they count only where there are no others.
  const bool some_roam =
      std::ranges::any_of(atoms, [&](u32 atom) { return bound_axes(atom) != axes; });
  u32 partly_frozen = 0;
  const auto fixed = std::erase_if(atoms, [&](u32 atom) {
    const u32 held = some_roam ? bound_axes(atom) : axes_frozen_by(GroupAction::Kind::freeze, atom);
    if (held != axes) partly_frozen |= held;
    return held == axes;
  });
  // A virtual site has no velocity of its own.
  if (series == AtomSeries::velocities)
    std::erase_if(atoms, [&](u32 atom) { return contents.mass(atom) == 0; });
  if (atoms.empty())
    throw InputError(
        "all of these atoms are frozen, moved or virtual sites. Choose others with --species, or "
        "another --stage");
  if (fixed > 0)
    say(stderr, "{} atoms that are frozen, moved or restrained are left out.\n", fixed);

  const bool in_box_frame =
      settings.keep_drift || !restrained.empty() || counts_against_box(contents, stages);
  const bool driven = std::ranges::any_of(stages, [&](const Stage& stage) {
    return std::ranges::any_of(stage.group_actions, [&](const GroupAction& guide) {
      // A pull on all atoms moves only the centre of mass.
      return guide.kind != GroupAction::Kind::position_restraint && norm(guide.value) > 0 &&
             (guide.group > 0 || in_box_frame);
    });
  });
  return {{contents, std::move(frames), std::move(atoms)},
          in_box_frame,
          driven && !contents.anyway,
          unconfined_axes(trajectory, partly_frozen)};
}

}  // namespace lockstep
