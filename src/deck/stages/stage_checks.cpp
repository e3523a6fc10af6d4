// Whether a stage suits the system.
#include <fmt/format.h>

#include "deck/stages/band_section.hpp"
#include "deck/stages/elastic_section.hpp"

namespace lockstep {
namespace {

bool is_open(const Boundary& boundary, std::size_t element) {
  return boundary.open[upper_row[element]] || boundary.open[upper_column[element]];
}

[[noreturn]] void refuse_open(const Boundary& boundary, std::size_t element,
                              const Location& where) {
  throw LocatedError(
      where, boundary.flat && upper_column[element] == 2
                 ? "there is no z in two dimensions"
                 : fmt::format("the box's {} cannot be set, since that direction is not periodic",
                               upper_names[element]));
}

void fit_target(PressureTarget& target, const Node& owner, const Stage& stage,
                const System& system) {
  const Node& pressure = owner["pressure"];
  const bool named = pressure.kind == Node::Kind::map && pressure.find("from") == nullptr;
  const bool any_frame = !named && (target.partners[0] == all_axes || target.partners[3] != 0) &&
                         system.boundary.open == std::array<bool, 3>{};
  if (!any_frame) require_unturned(system.box, pressure.where);
  for (std::size_t n = 0; n < 6; ++n) {
    if (target.partners[n] == 0) continue;
    if (is_open(system.boundary, n)) {
      if (named) refuse_open(system.boundary, n, pressure.where);
      for (u32& partners : target.partners) partners &= ~(1u << n);
      target.partners[n] = 0;
    } else if (stage.deformation.rate[n] != 0) {
      throw LocatedError(
          pressure.where,
          fmt::format("both deform and the barostat would set the box's {}. Name the other axes, "
                      "as in pressure: {{y: 0, z: 0}}",
                      upper_names[n]));
    }
  }
  if (target.partners == std::array<u32, 6>{})
    throw LocatedError(pressure.where, "no direction is periodic, so there is no box to press on");
}

void check_deformation(const Node& node, const Model& model) {
  const Boundary& boundary = model.system.boundary;
  for (std::size_t n = 0; n < 6; ++n) {
    const Node* element = node.find(upper_names[n]);
    if (element == nullptr) continue;
    require_unturned(model.system.box, element->key_where);
    if (is_open(boundary, n)) refuse_open(boundary, n, element->key_where);
  }
  const Node* density = node.find("density");
  if (density == nullptr) return;
  if (boundary.open == std::array{true, true, true})
    throw LocatedError(density->key_where,
                       "no direction is periodic, so the density cannot be set");
  if (boundary.open != std::array<bool, 3>{})
    require_unturned(model.system.box, density->key_where);
  if (density->has_unit && boundary.flat)
    throw LocatedError(density->where,
                       "in two dimensions a density is atoms per area, with no unit");
  if (!density->has_unit && !model.units.reduced() && density->number > 0.3) {
    throw LocatedError(density->where,
                       fmt::format("a bare density is atoms per cubic angstrom. Did you mean "
                                   "'{} g/cm3'?",
                                   density->text));
  }
}

void check_group_actions(const Stage& stage, const Node& node, const Model& model,
                         const Freedom& freedom) {
  for (const char* key : {"freeze", "move", "restrain"}) {
    for (const Node& item : items_of(node, key)) {
      if (const Node* axes = item.find("axes")) require_unturned(model.system.box, axes->key_where);
    }
  }
  if (freedom.partly_freezes_a_constraint(stage))
    throw InputError(
        "an atom with a constraint can be frozen or moved along all axes, but not along some");
  for (const GroupAction& action : stage.group_actions) {
    if (model.system.boundary.flat && action.kind != GroupAction::Kind::position_restraint &&
        action.value.z != 0)
      throw InputError("in two dimensions, nothing can be moved or pulled along z");
    for (const GroupAction& other : std::span(stage.group_actions.data(), &action)) {
      bool clash = false;
      for (std::size_t axis = 0; axis < 3; ++axis)
        clash |= ((action.axes & other.axes) >> axis & 1) != 0 &&
                 action.value[axis] != other.value[axis];
      if (clash && action.kind == GroupAction::Kind::freeze && other.kind == action.kind &&
          freedom.shared_atoms(action.group, other.group) > 0) {
        throw InputError(
            fmt::format("the groups '{}' and '{}' share atoms, which cannot have two velocities",
                        model.groups[other.group], model.groups[action.group]));
      }
    }
  }
}

void check_drift_removal(const Stage& stage, const Location& where, const Model& model,
                         const Freedom& freedom) {
  const std::vector<u32>& groups = stage.drift_removal.groups;
  for (const u32& group : groups) {
    if (freedom.cuts_a_constraint(stage, group))
      throw LocatedError(where, fmt::format("constraints tie atoms of the group '{}' to others, so "
                                            "it cannot be brought to rest by itself",
                                            model.groups[group]));
    for (const u32 other : std::span(groups.data(), &group)) {
      if (freedom.shared_atoms(group, other) > 0)
        throw LocatedError(
            where,
            fmt::format(
                "the groups '{}' and '{}' share atoms, which cannot be brought to rest twice",
                model.groups[other], model.groups[group]));
    }
  }
}

}  // namespace

void require_unturned(const Box& box, const Location& where) {
  if (box.turned()) {
    throw LocatedError(
        where,
        "this needs a box with a along x, b in the xy plane and c on the side of +z. "
        "Turn the structure first");
  }
}

void fit_stage(Stage& stage, const Node& node, const Model& model, const Freedom& freedom) {
  check_thermostats(stage, node, model, freedom);
  check_group_actions(stage, node, model, freedom);
  if (const Node* removal = node.find("remove_drift"))
    check_drift_removal(stage, removal->key_where, model, freedom);
  if (node.find("restraint_scale") != nullptr && !model.system.molecules().restrained())
    throw LocatedError(
        node["restraint_scale"].key_where,
        "the topology has no restraints to scale. Those of 'restrain' take a ramp as their k");
  if (stage.indenter) check_indenter(*stage.indenter, stage, node["indenter"], model.system);
  if (const Node* swap = node.find("swap")) stage.swaps = read_swaps(stage, *swap, model);
  if (stage.elastic) fit_elastic(stage, node, model);
  if (stage.band) fit_band(*stage.band, stage, node["neb"], model);
  if (const Node* deform = node.find("deform")) check_deformation(*deform, model);
  if (stage.barostat) fit_target(stage.barostat->target, node["barostat"], stage, model.system);
  if (stage.minimization && stage.changes_box())
    fit_target(stage.minimization->target, node["minimize"], stage, model.system);
}

}  // namespace lockstep
