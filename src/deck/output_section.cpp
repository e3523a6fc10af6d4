#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "deck/stages/stage_parts.hpp"
#include "formats/text.hpp"
#include "model/observables.hpp"

namespace lockstep {
namespace {

constexpr double default_rows = 1000;
constexpr double default_frames = 100;
constexpr double default_bytes = 1e9;
constexpr int default_minutes = 15;

/// The first of 1, 2, 5, 10, 20, ... that gives no more than this many periods.
u64 round_period(u64 steps, double periods) {
  for (u64 decade = 1;; decade *= 10) {
    for (const u64 period : {decade, 2 * decade, 5 * decade}) {
      if (static_cast<double>(period) * periods >= static_cast<double>(steps))
        return std::min(period, std::max<u64>(steps, 1));
    }
  }
}

Period period_of(const Node& every) {
  const Node* base = every.find("log");
  if (base == nullptr) return {every.integer, every.number};
  const Node* repeat = every.find("repeat");
  Period period = repeat != nullptr ? period_of(*repeat) : Period{};
  period.base = base->number;
  return period;
}

/// The places where the deck and its stages ask for one of the outputs.
class Requests {
 public:
  Requests(Node& deck, std::string name) : deck_(deck), name_(std::move(name)) {
    const auto add = [this](Node* output) {
      if (output == nullptr || output->find(name_) == nullptr) return;
      if (Node* node = enabled_output(*output, name_)) nodes_.push_back(node);
    };
    add(deck.find("output"));
    for (Node& stage : stages()) add(stage.find("output"));
  }

  const std::vector<Node*>& nodes() const { return nodes_; }

  /// A file has one set of columns or fields: all that any of the places lists.
  std::vector<const Node*> listed(std::string_view key) const {
    std::vector<const Node*> items;
    for (const Node* node : nodes_) {
      for (const Node& item : items_of(*node, key)) items.push_back(&item);
    }
    return items;
  }
  bool lists(std::string_view key, std::string_view text) const {
    return std::ranges::count(listed(key), text, &Node::text) > 0;
  }

  /// Returns the deck's period, and sets those of the stages. A default gives about `periods`.
  Period read_periods(Model& model, std::optional<Period> Stage::*own, double periods) const {
    const auto read = [&](Node& node, u64 steps) {
      if (node.is_false()) return Period{};
      if (const Node* every = node.find("every")) return period_of(*every);
      const u64 period = round_period(steps, periods);
      node.set("every", parse_yaml_at(std::to_string(period), node.where));
      return Period{period};
    };
    const Period common = read(*deck_.find("output")->find(name_), model.total_steps());
    for (Stage& stage : model.stages) {
      Node* output = stages()[stage.index].find("output");
      Node* node = output != nullptr ? output->find(name_) : nullptr;
      if (node != nullptr && (node->is_false() || node->find("every") != nullptr || common.never()))
        stage.*own = read(*node, stage.steps);
    }
    return common;
  }

 private:
  std::span<Node> stages() const {
    Node* run = deck_.find("run");
    return run != nullptr ? std::span(run->children) : std::span<Node>();
  }

  Node& deck_;
  std::string name_;
  std::vector<Node*> nodes_;
};

/// True if a sweep's table has a column of its own with this name.
bool is_sweep_column(std::string_view name) {
  constexpr auto own = std::to_array<std::string_view>(
      {"run", "seed", "status", "ladder", "attempts", "acceptance", "state_hash"});
  return name.ends_with("_error") || std::ranges::count(own, name) > 0;
}

std::vector<std::string> read_columns(const Requests& requests, const Model& model,
                                      Problems& problems) {
  std::vector<std::string> known = {"step", "time", "stage"};
  for (const ThermoColumn& column : standard_columns()) known.emplace_back(column.name);
  const auto always_written = std::ssize(known);
  for (const ThermoColumn& column : further_columns()) known.emplace_back(column.name);
  for (const std::string& group : std::span(model.groups).subspan(1)) {
    for (const std::string_view quantity : group_quantities)
      known.push_back(fmt::format("{}_{}", quantity, group));
  }
  for (const std::string& bath : model.baths()) known.push_back("heat_" + bath);
  const auto first_term = std::ssize(known);
  for (const ForceColumn& column : force_columns(model.force_field)) known.push_back(column.name);

  std::vector<std::string> columns;
  for (const ForceQuantity& quantity : model.force_field.quantities()) {
    if (!quantity.standalone || std::ranges::count(columns, quantity.name) > 0) continue;
    if (std::find(known.begin(), known.begin() + first_term, lowercase(quantity.name)) !=
            known.begin() + first_term ||
        is_sweep_column(quantity.name) ||
        std::ranges::count(model.force_field.entries, quantity.name, &ForceEntry::name) > 0)
      throw InputError(fmt::format(
          "'{}' is the name of a column of thermo.csv already. Give the variable another",
          quantity.name));
    columns.push_back(quantity.name);
  }
  for (const Node* item : requests.listed("columns")) {
    const auto found = std::ranges::find(known, item->text);
    if (found == known.end()) {
      const std::optional<std::string> closest = closest_word(item->text, known);
      throw LocatedError(
          item->where,
          fmt::format("there is no column '{}'. {}", item->text,
                      closest ? fmt::format("Did you mean '{}'?", *closest)
                              : fmt::format("The choices are: {}.", fmt::join(known, ", "))));
    }
    if (std::find(known.begin() + first_term, known.end(), item->text) != known.end() &&
        (found - known.begin() < first_term || is_sweep_column(item->text)))
      problems.object(item->where,
                      fmt::format("'{}' names both an entry of forces and another column. Give the "
                                  "entry another name.",
                                  item->text));
    if (found - known.begin() >= always_written && std::ranges::count(columns, item->text) == 0)
      columns.push_back(item->text);
  }
  return columns;
}

/// Where `total` is not what is conserved. Langevin's heat has a cost, and is summed on request.
bool has_conserved_quantity(const Stage& stage) {
  return stage.has(&Thermostat::scales_velocities) || (stage.barostat && stage.thermostats.empty());
}

/// Returns the columns that the stages call for.
std::vector<std::string> implied_columns(const Model& model) {
  std::vector<std::string> names;
  // The work of a ramped coefficient is not summed.
  if (!model.force_field.ramped() && std::ranges::any_of(model.stages, has_conserved_quantity))
    names.emplace_back("conserved");
  for (const std::string& bath : model.baths()) names.push_back("heat_" + bath);
  if (std::ranges::any_of(model.stages,
                          [](const Stage& stage) { return stage.indenter.has_value(); })) {
    for (const char* kind : {"indenter_", "indenter_f"}) {
      for (int axis = 0; axis < model.system.boundary.dimension(); ++axis)
        names.push_back(fmt::format("{}{}", kind, "xyz"[axis]));
    }
  }
  if (std::ranges::any_of(model.stages, [](const Stage& stage) { return stage.swaps.has_value(); }))
    names.emplace_back("swaps");
  if (std::ranges::any_of(model.stages, &Stage::adapts)) names.emplace_back("timestep");
  if (std::ranges::any_of(model.stages, &Stage::elastic))
    names.insert(names.end(), pressure_columns.begin(), pressure_columns.end());
  return names;
}

bool may_be_implied(std::string_view column, const Node& deck) {
  const auto is_elastic = [](const Node& stage) { return stage.find("elastic") != nullptr; };
  if (std::ranges::count(pressure_columns, column) > 0)
    return std::ranges::any_of(items_of(deck, "run"), is_elastic);
  return column == "conserved" || column == "swaps" || column == "timestep" ||
         column.starts_with("indenter_") || (column.starts_with("heat_") && !is_heat_flux(column));
}

void read_thermo(Node& deck, Model& model,
                 const std::optional<std::vector<std::string>>& earlier_columns,
                 Problems& problems) {
  const Requests requests(deck, "thermo");
  if (requests.nodes().empty()) return;
  const auto add_column = [&](const std::string& name) {
    if (requests.lists("columns", name)) return;
    Node& first = *requests.nodes().front();
    if (first.find("columns") == nullptr) first.set("columns", parse_yaml_at("[]", first.where));
    first.find("columns")->children.push_back(parse_yaml_at(name, first.where));
  };
  for (const std::string& name : earlier_columns.value_or(implied_columns(model))) add_column(name);
  // The rows are the samples of a free energy. Those that are very close add nothing.
  const double rows = model.force_field.samples()
                          ? std::clamp(static_cast<double>(model.total_steps()) / 100, default_rows,
                                       20 * default_rows)
                          : default_rows;
  model.output.thermo = ThermoOutput{requests.read_periods(model, &Stage::thermo_every, rows),
                                     read_columns(requests, model, problems)};
}

void read_trajectory(Node& deck, Model& model) {
  const Requests requests(deck, "trajectory");
  if (requests.nodes().empty()) return;
  TrajectoryOutput trajectory{.velocity = requests.lists("fields", "velocity"),
                              .force = requests.lists("fields", "force"),
                              .energy = requests.lists("fields", "energy"),
                              .stress = requests.lists("fields", "stress")};
  const std::vector<const Node*> groups = requests.listed("group");
  for (const Node* group : groups) {
    trajectory.group = group_index(model.groups, group);
    if (group->text != groups.front()->text)
      throw LocatedError(group->where, "a run has one trajectory, which holds one group");
  }
  const double atom_bytes = 24 + (trajectory.velocity ? 12 : 0) + (trajectory.force ? 12 : 0) +
                            (trajectory.energy ? 4 : 0) + (trajectory.stress ? 36 : 0);
  const auto atoms =
      static_cast<double>(Freedom(model.system, {}).shared_atoms(trajectory.group, 0));
  const double affordable = std::floor(default_bytes / (atom_bytes * atoms)) - 1;
  trajectory.every = requests.read_periods(model, &Stage::trajectory_every,
                                           std::clamp(affordable, 1.0, default_frames));
  model.output.trajectory = trajectory;
}

}  // namespace

Node* enabled_output(Node& section, const std::string& name) {
  Node& node = *section.find(name);
  if (node.is_true()) section.set(name, parse_yaml_at("{}", node.where));
  return node.is_false() ? nullptr : &node;
}

std::optional<std::vector<std::string>> kept_columns(Node& deck) {
  const Requests requests(deck, "thermo");
  if (requests.nodes().empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const Node* column : requests.listed("columns")) {
    if (may_be_implied(column->text, deck)) names.push_back(column->text);
  }
  return names;
}

void read_output(Node& deck, Model& model,
                 const std::optional<std::vector<std::string>>& earlier_columns,
                 Problems& problems) {
  read_thermo(deck, model, earlier_columns, problems);
  read_trajectory(deck, model);
  if (Node* node = enabled_output(*deck.find("output"), "checkpoint")) {
    CheckpointOutput& checkpoint = model.output.checkpoint;
    const Node* every = node->find("every");
    const Node* minutes = node->find("minutes");
    if (every != nullptr) checkpoint.every = period_of(*every);
    if (minutes != nullptr) checkpoint.seconds = 60 * minutes->number;
    if (node->children.empty()) {
      checkpoint.seconds = 60 * default_minutes;
      node->set("minutes", parse_yaml_at(std::to_string(default_minutes), node->where));
    }
  }
}

}  // namespace lockstep
