// A stage's thermostats, group actions, barostat, minimiser and deformation, as far as the deck
// alone tells.
#include <fmt/format.h>

#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"

namespace lockstep {
namespace {

u32 axes_in(std::string_view letters) {
  u32 axes = 0;
  for (const char letter : letters) axes |= 1u << (letter - 'x');
  return axes;
}

PressureTarget target_by_axes(const Node& pressure) {
  PressureTarget target;
  for (const Node& child : pressure.children) {
    const auto alone = [&](char letter) {
      return pressure.find(std::string(1, letter)) != nullptr;
    };
    const bool shear = child.key.size() == 2 && std::ranges::all_of(child.key, alone);
    const u32 elements =
        shear ? 1u << (std::ranges::find(upper_names, child.key) - upper_names.begin())
              : axes_in(child.key);
    for (std::size_t n = 0; n < 6; ++n) {
      if ((elements >> n & 1) == 0) continue;
      if (target.partners[n] != 0) {
        throw LocatedError(
            child.key_where,
            fmt::format("the axis {} has two pressures. A key such as xy couples two "
                        "axes, or is a shear stress if each has a key of its own",
                        upper_names[n]));
      }
      target.partners[n] = elements;
      target.pressure[n] = setpoint_of(child);
    }
  }
  if (pressure.children.empty()) throw LocatedError(pressure.where, "the pressure names no axis");
  return target;
}

PressureTarget read_target(const Node& owner) {
  const Node& pressure = owner["pressure"];
  const Node* coupling = owner.find("coupling");
  if (pressure.kind == Node::Kind::map && pressure.find("from") == nullptr &&
      pressure.find("to") == nullptr) {
    refuse_keys(owner, {"coupling"}, "a pressure that names its axes");
    return target_by_axes(pressure);
  }
  static const std::map<std::string, std::array<u32, 6>> couplings = {
      {"isotropic", {7, 7, 7}},
      {"semi-isotropic", {3, 3, 4}},
      {"anisotropic", {1, 2, 4}},
      {"triclinic", {1, 2, 4, 8, 16, 32}}};
  const Setpoint value = setpoint_of(pressure);
  return {couplings.at(coupling != nullptr ? coupling->text : "isotropic"), {value, value, value}};
}

}  // namespace

u32 axes_of(const Node& item) {
  std::string letters;
  for (const Node& axis : items_of(item, "axes")) letters += axis.text;
  return letters.empty() ? all_axes : axes_in(letters);
}

Setpoint setpoint_of(const Node& node) {
  if (node.kind == Node::Kind::scalar) return {node.number, node.number};
  if (node.children.size() != 2 || node.find("from") == nullptr || node.find("to") == nullptr)
    throw LocatedError(node.where, "a ramp has 'from' and 'to', and no other key");
  return {node["from"].number, node["to"].number};
}

std::span<const Node> items_of(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  if (node == nullptr) return {};
  return node->kind == Node::Kind::list ? std::span(node->children) : std::span(node, 1);
}

void read_group_actions(Stage& stage, const Node& node, const std::vector<std::string>& groups) {
  for (const std::string_view key : {"freeze", "move", "pull", "restrain"}) {
    for (const Node& item : items_of(node, key)) {
      GroupAction action{
          .group = group_index(groups, item.kind == Node::Kind::map ? &item["group"] : &item),
          .axes = axes_of(item)};
      const auto along_axes = [&](Vec3 v) {
        return Vec3{(action.axes & 1) * v.x, (action.axes >> 1 & 1) * v.y,
                    (action.axes >> 2 & 1) * v.z};
      };
      if (key == "move") {
        action.value = vector_of(item["velocity"]);
        if (action.value != along_axes(action.value))
          throw LocatedError(item["velocity"].where,
                             "the velocity must be zero along an axis that is not in 'axes'");
      } else if (key == "pull") {
        const Vec3 f = vector_of(item["force"]);
        action = {GroupAction::Kind::external_force, action.group,
                  u32{f.x != 0} | u32{f.y != 0} << 1 | u32{f.z != 0} << 2, f};
      } else if (key == "restrain") {
        action.kind = GroupAction::Kind::position_restraint;
        const Setpoint k = setpoint_of(item["k"]);
        action.value = along_axes(k.from * Vec3{1, 1, 1});
        action.change = along_axes((k.to - k.from) * Vec3{1, 1, 1});
      }
      stage.group_actions.push_back(action);
    }
  }
  if (stage.group_actions.size() > most_group_actions)
    throw InputError(fmt::format("a stage can freeze, move, pull and restrain {} groups in all",
                                 most_group_actions));
}

void read_drift_removal(Stage& stage, const Node& node, const std::vector<std::string>& groups) {
  DriftRemoval& removal = stage.drift_removal;
  for (const Node& name : items_of(node, "groups"))
    removal.groups.push_back(group_index(groups, &name));
  if (removal.groups.empty()) removal.groups = {0};
  removal.every = node["every"].integer;
}

void read_barostat(Stage& stage, const Node& node) {
  const Node* modulus = node.find("modulus");
  const Node* compressibility = node.find("compressibility");
  if ((modulus == nullptr) == (compressibility == nullptr)) {
    throw LocatedError(node.where,
                       "a barostat needs either 'modulus' or 'compressibility', and not both. A "
                       "rough value will do");
  }
  const Node* temperature = node.find("temperature");
  const auto differs = [&](const Thermostat& other) {
    return other.temperature != stage.thermostats[0].temperature;
  };
  if (temperature == nullptr &&
      (stage.thermostats.empty() || std::ranges::any_of(stage.thermostats, differs))) {
    throw LocatedError(
        node.where,
        "the barostat's noise needs one temperature. Give the stage a thermostat, or the "
        "barostat a 'temperature'");
  }
  // The variance of the volume is too large by half of the period over tau.
  const u64 usual_period = 1.001 * node["tau"].number >= 800 * stage.timestep ? 20 : 10;
  const Node* every = node.find("every");
  const Barostat barostat = {
      read_target(node),
      temperature != nullptr ? setpoint_of(*temperature) : stage.thermostats[0].temperature,
      node["tau"].number, modulus != nullptr ? modulus->number : 1 / compressibility->number,
      every != nullptr ? every->integer : usual_period};
  if (static_cast<double>(barostat.every) * stage.timestep > 1.000001 * barostat.tau) {
    throw LocatedError(
        node["tau"].where,
        fmt::format("tau is shorter than the {} steps from one coupling to the next. Make "
                    "it ten times as long as those, or more",
                    barostat.every));
  }
  stage.barostat = barostat;
}

void read_minimization(Stage& stage, const Node& node) {
  Minimization minimization{node["force_tolerance"].number, node["max_steps"].integer};
  if (const Node* pressure = node.find("pressure")) {
    minimization.target = read_target(node);
    if (std::ranges::any_of(minimization.target.pressure,
                            [](Setpoint p) { return p.from != p.to; }))
      throw LocatedError(pressure->where, "the minimiser takes no steps, so it has no ramps");
  } else {
    refuse_keys(node, {"coupling", "pressure_tolerance"},
                "a fixed box. Add 'pressure' to relax it");
  }
  if (const Node* tolerance = node.find("pressure_tolerance"))
    minimization.pressure_tolerance = tolerance->number;
  stage.minimization = minimization;
}

void read_deformation(Stage& stage, const Node& node) {
  Deformation& deformation = stage.deformation;
  if (node.children.empty()) throw LocatedError(node.where, "deform names no axis and no density");
  for (std::size_t n = 0; n < 6; ++n) {
    const Node* element = node.find(upper_names[n]);
    if (element == nullptr) continue;
    if (element->children.size() != 1)
      throw LocatedError(element->where, "give either 'strain_rate' or 'strain', and not both");
    const Node& value = element->children[0];
    (value.key == "strain" ? deformation.strain : deformation.rate)[n] = value.number;
    if (n < 3 && deformation.strain[n] <= -1)
      throw LocatedError(value.where, "a strain of -1 leaves no box");
    if (std::abs(deformation.rate[n]) * stage.timestep > 0.1) {
      throw LocatedError(
          value.where, fmt::format("that is a strain of {:.3g} in each step, and the limit is 0.1. "
                                   "Is its unit missing?",
                                   deformation.rate[n] * stage.timestep));
    }
    if (deformation.rate[n] != 0 && stage.minimization)
      throw LocatedError(value.key_where, "the minimiser takes no time. Give a 'strain'");
  }
  if (const Node* density = node.find("density")) {
    if (deformation.jumps())
      throw LocatedError(density->key_where, "'density' does not go with a 'strain'");
    deformation.density = density->number;
    deformation.by_mass = density->has_unit;
  }
}

}  // namespace lockstep
