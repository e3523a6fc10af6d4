#include "model/editing.hpp"

#include <fmt/format.h>

#include <utility>

#include "lockstep/errors.hpp"
#include "model/constraints.hpp"
#include "model/potential.hpp"
#include "model/reshape.hpp"
#include "model/stage_start.hpp"

namespace lockstep {
namespace {

// Its square, times any mass, is safe in float32.
constexpr double largest_given_value = 1e12;

void require_in_plane(const System& system, std::span<const Vec3> vectors, std::string_view what) {
  for (std::size_t id = 0; system.boundary.flat && id < vectors.size(); ++id) {
    if (vectors[id].z != 0)
      throw InputError(fmt::format("in two dimensions, the {} of atom {} must have z = 0", what,
                                   system.number_of(id)));
  }
}

void fit_moved_atoms(System& system, const Model& model, const Stage* stage) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // Before the first stage, the new positions are the starting structure.
    const auto fit = stage == nullptr ? fit_open_axis : refit_open_axis;
    if (system.boundary.open[axis])
      fit(system, axis, model.walls, model.force_field.longest_cutoff(), 0);
  }
  if (stage == nullptr) return place_virtual_sites(system);
  if (stage->changes_box()) round_edges(system);
  obey_stage(system, model, *stage);
}

}  // namespace

Vec3 position_of(const System& system, const Atom& atom) {
  const Vec3 inside = system.coordinates_of(atom.position);
  const auto along = [&](std::size_t axis) {
    return inside[axis] + (system.boundary.open[axis] ? 0 : atom.position.image[axis]);
  };
  return Vec3{along(0), along(1), system.boundary.flat ? 0 : along(2)} * system.box.vectors();
}

void require_one_for_each_atom(const System& system, std::span<const Vec3> vectors,
                               std::string_view what) {
  if (vectors.size() != system.atoms.size())
    throw InputError(fmt::format("give a {} for each of the {} atoms, not for {}", what,
                                 system.atoms.size(), vectors.size()));
  for (std::size_t id = 0; id < vectors.size(); ++id) {
    if (!(norm(vectors[id]) < largest_given_value))
      throw InputError(fmt::format("the {} of atom {} is no number, or is over {:g}", what,
                                   system.number_of(id), largest_given_value));
  }
  require_in_plane(system, vectors, what);
}

void set_positions(System& system, std::span<const Vec3> positions, const Model& model,
                   const Stage* stage) {
  require_one_for_each_atom(system, positions, "position");
  const std::array<double, 3>& offset = system.boundary.offset;
  const Vec3 corner = Vec3{offset[0], offset[1], offset[2]} * system.box.vectors();
  bool moved = false;
  std::vector<FixedPosition> references = restraint_positions(system.extended);
  for (std::size_t id = 0; id < positions.size(); ++id) {
    Atom& atom = system.atoms[id];
    if (positions[id] == position_of(system, atom)) continue;
    const FixedPosition before =
        std::exchange(atom.position, system.box.locate(positions[id] - corner));
    if (system.boundary.flat) {
      atom.position.fraction[2] = before.fraction[2];
      atom.position.image[2] = before.image[2];
    }
    // A program that wraps an atom into the box does not mean to stretch its restraint.
    const FixedPosition nearest = image_nearest_to(before, atom.position.fraction);
    for (std::size_t axis = 0; !references.empty() && axis < 3; ++axis) {
      if (!system.boundary.open[axis])
        references[id].image[axis] += atom.position.image[axis] - nearest.image[axis];
    }
    moved = true;
  }
  set_restraint_positions(system.extended, references);
  if (moved) fit_moved_atoms(system, model, stage);
}

void set_velocities(System& system, std::span<const Vec3> velocities, const Model& model,
                    const Stage* stage) {
  require_one_for_each_atom(system, velocities, "velocity");
  bool changed = false;
  for (std::size_t id = 0; id < velocities.size(); ++id) {
    Atom& atom = system.atoms[id];
    if (atom.mass == 0 || velocities[id] == system.velocity_of(atom)) continue;
    system.set_velocity(atom, velocities[id]);
    changed = true;
  }
  if (changed && stage != nullptr) obey_stage(system, model, *stage);
}

void set_box(System& system, const Mat3& vectors, const Model& model, const Stage* stage) {
  if (vectors == system.box.vectors()) return;
  const Box box(vectors);
  if (stage != nullptr && stage->deformation.flows())
    throw InputError(fmt::format("the strain rate of stage '{}' prescribes the box", stage->name));
  const bool uses_axes =
      system.boundary.flat || !model.walls.empty() || (!model.stages.empty() && !model.plain());
  if (box.turned() && !system.box.turned() && uses_axes)
    throw InputError("with this deck, the box must keep a along x and b in the xy plane");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (system.boundary.open[axis] && vectors[axis] != system.box.vectors()[axis])
      throw InputError(fmt::format(
          "along an open axis the box follows the atoms, so leave its vector {} as it is",
          "abc"[axis]));
  }

  const Box before = std::exchange(system.box, box);
  if (box.axes() != before.axes()) {
    for (Atom& atom : system.atoms) {
      const auto [x, y, z] = atom.velocity;
      system.set_velocity(atom, before.to_user(Vec3{x, y, z}));
    }
  }
  fit_moved_atoms(system, model, stage);
  if (system.extended.count(state_keys::stage_box) > 0)
    system.extended.set(state_keys::stage_box, {upper_of(system.box.aligned())});
  const double cutoff = model.force_field.longest_cutoff();
  if (!model.force_field.fits(cutoff, system.box))
    throw InputError(
        fmt::format("the cutoff {:g} is more than half the box's smallest width, {:.8g}", cutoff,
                    system.box.smallest_width()));
}

}  // namespace lockstep
