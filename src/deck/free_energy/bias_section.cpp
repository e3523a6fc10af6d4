#include "deck/free_energy/bias_section.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/nearest_image.hpp"
#include "deck/stages/stage_parts.hpp"
#include "formats/text.hpp"
#include "schema/rules.hpp"

namespace lockstep {
namespace {

constexpr double cells_per_sigma = 3;
constexpr u64 most_grid_points = 1 << 22;
constexpr double far_away = 1e30;

/// Reads the values of biases, whose units are those of their variables.
class BiasReader {
 public:
  BiasReader(const UnitSystem& units, const std::vector<CollectiveVariable>& variables)
      : units_(units), variables_(variables) {}

  Well well(const Node& node) const {
    Well well = {index_of(node["variable"])};
    const CollectiveVariable& variable = variables_[well.variable];
    const Dimension own = variable.dimension();
    well.k = setpoint(node["k"], variable.angular()         ? Dimension::angular_stiffness
                                 : own == Dimension::length ? Dimension::stiffness
                                                            : Dimension::energy);
    if (std::min(well.k.from, well.k.to) < 0)
      throw LocatedError(node["k"].where, "k cannot be negative");
    if (node["type"].text != "wall") {
      well.centre = setpoint(node["center"], own);
      check_angle(variable, node["center"],
                  std::min(std::abs(well.centre.from), std::abs(well.centre.to)));
      if (const Node* width = node.find("width"))
        well.below = well.above = positive(*width, own) / 2;
      return well;
    }
    const Node *lower = node.find("lower"), *upper = node.find("upper");
    if (lower == nullptr && upper == nullptr)
      throw LocatedError(node.where, "a wall needs 'lower', 'upper' or both");
    if (variable.periodic() && (lower == nullptr || upper == nullptr))
      throw LocatedError(node.where, "a dihedral goes round, so it needs both 'lower' and 'upper'");
    const double low = number(lower != nullptr ? *lower : *upper, own),
                 high = number(upper != nullptr ? *upper : *lower, own);
    check_angle(variable, node, std::max(std::abs(low), std::abs(high)));
    if (high < low) throw LocatedError(node.where, "'lower' is above 'upper'");
    well.centre = {(low + high) / 2, (low + high) / 2};
    well.below = lower != nullptr ? (high - low) / 2 : far_away;
    well.above = upper != nullptr ? (high - low) / 2 : far_away;
    return well;
  }

  Metadynamics metadynamics(const Node& node, const Stage& stage) const {
    if (stage.thermostats.empty() || stage.thermostats[0].temperature.from <= 0 ||
        std::ranges::any_of(stage.thermostats, [&](const Thermostat& one) {
          return one.temperature != Setpoint{stage.thermostats[0].temperature.from,
                                             stage.thermostats[0].temperature.from};
        }))
      throw LocatedError(node.where,
                         "metadynamics needs a thermostat with one steady temperature above zero");
    Metadynamics own = {.height = node["height"].number,
                        .bias_factor = node["bias_factor"].number,
                        .thermal_energy = units_.boltzmann * stage.thermostats[0].temperature.from,
                        .every = node["every"].integer,
                        .grid = stage.index};
    const std::span<const Node> names = items_of(node, "variables"),
                                sigmas = items_of(node, "sigma");
    if (sigmas.size() != names.size())
      throw LocatedError(node["sigma"].where, "give one sigma for each variable");
    for (const Node& range : node.find("range") != nullptr ? std::span(node["range"].children)
                                                           : std::span<const Node>()) {
      if (std::ranges::count(names, range.key, &Node::text) == 0)
        throw LocatedError(range.key_where,
                           fmt::format("'{}' is not among the variables of this bias", range.key));
    }
    for (std::size_t n = 0; n < names.size(); ++n) {
      if (std::ranges::count(names, names[n].text, &Node::text) > 1)
        throw LocatedError(names[n].where, "this variable is named twice");
      own.axes.push_back(
          axis(names[n], sigmas[n],
               node.find("range") != nullptr ? node["range"].find(names[n].text) : nullptr));
      if (own.points() > most_grid_points)
        throw LocatedError(
            node.where,
            fmt::format("the grid would have over {} points. Use wider hills or a narrower range",
                        most_grid_points));
    }
    return own;
  }

 private:
  u32 index_of(const Node& name) const {
    const auto found = std::ranges::find(variables_, name.text, &CollectiveVariable::name);
    if (found != variables_.end()) return static_cast<u32>(found - variables_.begin());
    std::vector<std::string> names(variables_.size());
    std::ranges::transform(variables_, names.begin(), &CollectiveVariable::name);
    throw LocatedError(name.where, fmt::format("there is no variable '{}'. The variables are: {}",
                                               name.text, fmt::join(names, ", ")));
  }

  double number(const Node& node, Dimension dimension) const {
    std::string_view rest = trimmed(node.text);
    const std::optional<double> value = take_number(rest);
    if (!value || !(std::abs(*value) <= 1e9))
      throw LocatedError(
          node.where,
          fmt::format("'{}' must be a number of at most 1e9, with or without a unit", node.text));
    return trimmed(rest).empty() ? *value : located(node.where, [&] {
      return units_.convert(*value, trimmed(rest), dimension);
    });
  }

  double positive(const Node& node, Dimension dimension) const {
    const double value = number(node, dimension);
    if (value < 1e-6) throw LocatedError(node.where, "this must be at least 1e-6");
    return value;
  }

  Setpoint setpoint(const Node& node, Dimension dimension) const {
    const bool ramp = node.kind == Node::Kind::map;
    return {number(ramp ? node["from"] : node, dimension),
            number(ramp ? node["to"] : node, dimension)};
  }

  /// Degrees without their unit would be taken for radians.
  static void check_angle(const CollectiveVariable& variable, const Node& node, double size) {
    if (variable.angular() && size > 2.001 * std::numbers::pi)
      throw LocatedError(node.where,
                         fmt::format("'{}' is an angle, and {:g} radians is more than a turn. For "
                                     "degrees, write the unit, as in 60 deg",
                                     variable.name, size));
  }

  Metadynamics::Axis axis(const Node& name, const Node& sigma, const Node* range) const {
    Metadynamics::Axis axis = {index_of(name)};
    const CollectiveVariable& variable = variables_[axis.variable];
    axis.sigma = positive(sigma, variable.dimension());
    if (variable.angular() && axis.sigma > 1.5)
      throw LocatedError(
          sigma.where, "that is wider than 1.5 radians. For degrees, write the unit, as in 20 deg");
    if (range != nullptr && variable.periodic())
      throw LocatedError(range->where, "a dihedral goes round, so it has no range");
    if (range == nullptr && !variable.angular())
      throw LocatedError(
          name.where,
          fmt::format(
              "the grid needs the values that '{0}' can take, as in range: {{{0}: [2, 20]}}",
              variable.name));
    const double low = range != nullptr      ? number(range->children[0], variable.dimension())
                       : variable.periodic() ? -std::numbers::pi
                                             : 0;
    const double high =
        range != nullptr ? number(range->children[1], variable.dimension()) : std::numbers::pi;
    if (!(low < high)) throw LocatedError(range->where, "a range goes from low to high");
    const double cells =
        std::min<double>(std::ceil((high - low) / axis.sigma * cells_per_sigma), most_grid_points);
    axis.spacing = std::min((high - low) / cells, axis.sigma / cells_per_sigma);
    // A spline needs two points on either side, and the range's ends must survive rounding.
    axis.first = variable.periodic() ? low : low - 2 * axis.spacing;
    axis.points = static_cast<u32>(cells) + (variable.periodic() ? 0 : 5);
    return axis;
  }

  const UnitSystem& units_;
  const std::vector<CollectiveVariable>& variables_;
};

void read_stage_biases(BiasPotential& entry, const Node& node, const Stage& stage,
                       const UnitSystem& units, std::optional<u32> family) {
  const BiasReader reader(units, *entry.variables);
  for (const Node& bias : items_of(node, "bias")) {
    if (bias["type"].text != "metadynamics") {
      entry.wells.push_back(reader.well(bias));
      if (entry.wells.back().moves() && stage.steps == 0)
        throw LocatedError(bias.where, "this stage takes no steps, so it has no ramps");
      continue;
    }
    if (entry.metadynamics)
      throw LocatedError(bias.where,
                         "a stage has one metadynamics, which can have up to three variables");
    entry.metadynamics = reader.metadynamics(bias, stage);
    if (bias["walkers"].is_true()) entry.metadynamics->family = family;
  }
}

/// Each has the stages in which it acts.
using StagedBiases = std::vector<std::pair<BiasPotential, std::vector<std::size_t>>>;

void take_over_hills(Metadynamics& own, const StagedBiases& earlier, const Location& where) {
  for (const auto& one : earlier) {
    const std::optional<Metadynamics>& old = one.first.metadynamics;
    if (!old || old->axes != own.axes) continue;
    if (own.height > 0 &&
        (old->bias_factor != own.bias_factor || old->thermal_energy != own.thermal_energy))
      throw LocatedError(where,
                         "this stage adds to the hills of an earlier one, so it needs the same "
                         "bias_factor and temperature");
    own.grid = old->grid;
    return;
  }
  if (own.height == 0)
    throw LocatedError(where,
                       "with a height of 0, this needs the hills of an earlier stage that has the "
                       "same variables, sigma and range");
}

/// A wall is there to keep a variable on the grid, and cannot do so from outside it.
void require_walls_on_grid(const BiasPotential& entry, const Node& node) {
  const Well* well = entry.wells.data();
  for (const Node& bias : items_of(node, "bias")) {
    if (bias["type"].text == "metadynamics") continue;
    const Well& own = *well++;
    for (const Metadynamics::Axis& axis : entry.metadynamics.value_or(Metadynamics{}).axes) {
      if (bias["type"].text != "wall" || axis.variable != own.variable ||
          entry.variables->at(own.variable).angular())
        continue;
      const double low = axis.first + 1.99 * axis.spacing,
                   high = axis.first + (axis.points - 2.99) * axis.spacing;
      if ((own.below < far_away && own.centre.from - own.below < low) ||
          (own.above < far_away && own.centre.from + own.above > high))
        throw LocatedError(bias.where,
                           "this wall lies outside the range of the hills, so the run would stop "
                           "before it acts. Widen that range");
    }
  }
}

/// A distance goes to the nearest image, so it cannot grow past half of the box.
void check_distances(const BiasPotential& entry, const System& system, const Location& where,
                     Problems& problems) {
  if (system.boundary.open != std::array<bool, 3>{}) return;
  const auto& [a, b, c] = system.box.vectors();
  const double longest = std::max({norm(a), norm(b), norm(c)}) / 2,
               round = longest_cutoff_in(system.box);
  for (const Well& well : entry.wells) {
    const CollectiveVariable& variable = entry.variables->at(well.variable);
    if (variable.kind != CollectiveVariable::Kind::distance || well.below == far_away) continue;
    const double least = std::max(well.centre.from, well.centre.to) - well.below;
    if (least > longest) {
      problems.add(where, fmt::format("this holds '{}' at {:g}, but a distance goes to the nearest "
                                      "image, and half of the box is {:.4g}. Use a larger box",
                                      variable.name, least, longest));
    } else if (least > round) {
      problems.warn(where, fmt::format("this holds '{}' at {:g}. Beyond {:.4g}, the box leaves a "
                                       "distance only some of its directions",
                                       variable.name, least, round));
    }
  }
}

}  // namespace

void check_biases(const BiasPotential& entry, const Node& stage, const System& system,
                  Problems& problems) {
  check_distances(entry, system, stage["bias"].key_where, problems);
  require_walls_on_grid(entry, stage);
}

Rule bias_rule() {
  using namespace rules;
  const auto kind = [](const char* name) {
    return Key{"type", choice({name}), "The kind of bias", required};
  };
  const Rule amount = {.holds_a_number = true};
  const Key variable = {"variable", text(), "One of `variables`", required};
  const Key k = {"k", ramped(amount),
                 "The energy is k d²/2, for a distance d in the variable's unit", required};
  const Key centre = {"center", ramped(amount), "A value of the variable", required};
  const Rule one = typed(
      {table({kind("harmonic"), variable, k, centre}),
       table({kind("flat-bottom"),
              variable,
              k,
              centre,
              {"width", amount, "The whole width of the part that has no force", required}}),
       table({kind("wall"),
              variable,
              k,
              {"lower", amount, "The bias acts below this value"},
              {"upper", amount, "It acts above this one"}}),
       table(
           {kind("metadynamics"),
            {"variables", either(text(), list(text(), 1, 3)), "Up to three of `variables`",
             required},
            {"sigma", either(amount, list(amount, 1, 3)), "The width of a hill along each",
             required},
            {"height", or_zero(positive(Dimension::energy, 1e-6, 1e3)),
             "Of the first hills. With 0, those of earlier stages act and none is added", required},
            {"every", integer(1, most_steps), "The steps from one hill to the next", required},
            {"bias_factor", positive(Dimension::none, 1.001, 1e9), "(T + ΔT)/T", required},
            {"range", dictionary(list(amount, 2, 2)),
             "The lowest and the highest value of each variable that is no angle, as in `{gap: [2, "
             "20]}`"},
            {"walkers", boolean(), "`true` lets the `replicas` share their hills", "false"}})});
  return either(one, list(one, 1, 64));
}

std::vector<ForceEntry> bias_entries(const std::vector<Stage>& stages, const UnitSystem& units,
                                     const Node& deck, std::vector<CollectiveVariable> variables,
                                     std::optional<u32> family) {
  BiasPotential plain;
  plain.variables = std::make_shared<const std::vector<CollectiveVariable>>(std::move(variables));
  StagedBiases entries;
  std::vector<std::size_t> unbiased;
  for (const Stage& stage : stages) {
    const Node& node = deck["run"].children[stage.index];
    if (node.find("bias") == nullptr) {
      unbiased.push_back(stage.index);
      continue;
    }
    BiasPotential entry = plain;
    read_stage_biases(entry, node, stage, units, family);
    if (entry.metadynamics) take_over_hills(*entry.metadynamics, entries, node["bias"].key_where);
    entries.push_back({entry, {stage.index}});
  }
  if (entries.empty() || !unbiased.empty())
    entries.emplace_back(plain, entries.empty() ? std::vector<std::size_t>() : unbiased);
  const bool works = std::ranges::any_of(
      entries, [](const auto& one) { return std::ranges::any_of(one.first.wells, &Well::moves); });
  std::vector<ForceEntry> result;
  for (auto& [entry, acts_in] : entries) {
    entry.work_quantum = works ? units.energy_quantum : 0;
    result.push_back({"bias", std::make_shared<BiasPotential>(entry), acts_in});
  }
  return result;
}

}  // namespace lockstep
