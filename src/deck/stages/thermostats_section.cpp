// The thermostats of a stage.
#include <fmt/format.h>

#include <algorithm>

#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "dynamics/thermostat/styles.hpp"

namespace lockstep {
namespace {

/// The rule requires each centre, so no box is needed.
Zone read_zone(const Node& node) {
  const Region region = read_region(&node, Box::orthogonal({1, 1, 1}), {});
  Zone zone{.radius = region.radius, .outside = region.outside};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    zone.round_axes |= u32{region.round[axis]} << axis;
    zone.half_widths[axis] = (region.high[axis] - region.low[axis]) / 2;
    zone.center[axis] = std::isfinite(region.low[axis]) ? region.low[axis] + zone.half_widths[axis]
                                                        : region.centre[axis];
  }
  return zone;
}

std::string read_bath_name(const Node& name, const std::vector<std::string>& groups) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  };
  if (name.text.empty() || !std::ranges::all_of(name.text, is_plain))
    throw LocatedError(name.where, "a thermostat's name is made of letters, digits, '_' and '-'");
  if (std::ranges::count(groups, name.text) > 0 || name.text.starts_with("flux"))
    throw LocatedError(
        name.where,
        fmt::format("the column heat_{} would have two meanings. Give the thermostat another name",
                    name.text));
  return name.text;
}

void require_own_atoms(const Stage& stage, std::size_t n, const Location& where, const Model& model,
                       const Freedom& freedom) {
  const Thermostat& own = stage.thermostats[n];
  for (const Thermostat& other : std::span(stage.thermostats).first(n)) {
    const u64 shared = freedom.shared_atoms(own.group, other.group);
    if (shared == 0 || (own.region && other.region)) continue;
    throw LocatedError(
        where,
        fmt::format("the groups '{}' and '{}' share {} atoms, which cannot have two thermostats{}",
                    model.groups[other.group], model.groups[own.group], shared,
                    own.region || other.region ? " unless both have a region" : ""));
  }
}

}  // namespace

void read_thermostats(Stage& stage, const Node& node, const std::vector<std::string>& groups) {
  const std::vector<const ThermostatStyle*> styles = thermostat_styles();
  for (const Node& item : items_of(node, "thermostat")) {
    const ThermostatStyle* style =
        *std::ranges::find(styles, item["type"].text, &ThermostatStyle::type);
    Thermostat& thermostat = stage.thermostats.emplace_back(
        Thermostat{style, setpoint_of(item["temperature"]), item["tau"].number,
                   group_index(groups, item.find("group")), axes_of(item)});
    if (const Node* name = item.find("name")) thermostat.name = read_bath_name(*name, groups);
    if (const Node* region = item.find("region")) {
      if (thermostat.scales_velocities())
        throw LocatedError(
            region->key_where,
            fmt::format(
                "a {} thermostat needs a fixed number of atoms. Use the type langevin in a region",
                style->type));
      thermostat.region = read_zone(*region);
    }
    if (style->check == nullptr) continue;
    if (const auto objection = style->check(thermostat, stage.timestep))
      throw LocatedError(item[objection->key].where, objection->text);
  }
}

void check_thermostats(const Stage& stage, const Node& node, const Model& model,
                       const Freedom& freedom) {
  for (std::size_t n = 0; n < stage.thermostats.size(); ++n) {
    const Thermostat& thermostat = stage.thermostats[n];
    const Node& item = items_of(node, "thermostat")[n];
    require_own_atoms(stage, n, item.where, model, freedom);
    for (const char* key : {"region", "axes"}) {
      if (const Node* given = item.find(key)) require_unturned(model.system.box, given->key_where);
    }
    if (thermostat.axes != all_axes && thermostat.scales_velocities() &&
        !model.system.molecules().constraints.empty())
      throw LocatedError(item["axes"].key_where,
                         "scaling some components of the velocities would break the constraints. "
                         "Use the type langevin");
  }
}

}  // namespace lockstep
