#include <algorithm>
#include <cmath>

#include "io/deck/sections.hpp"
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

Period read_period(Node& node, u64 steps, double periods) {
  if (const Node* every = node.find("every")) return {every->integer, every->number};
  const u64 period = round_period(steps, periods);
  node.set("every", parse_yaml_at(std::to_string(period), node.where));
  return {period, 0};
}

bool lists(const Node& node, std::string_view key, std::string_view item) {
  const Node* list = node.find(key);
  return list != nullptr && std::ranges::count(list->children, item, &Node::text) > 0;
}

std::vector<std::string> read_columns(const Node* list) {
  std::vector<std::string> columns;
  if (list == nullptr) return columns;
  for (const Node& item : list->children) {
    const bool further = std::ranges::count(further_columns(), item.text, &ThermoColumn::name) > 0;
    if (further && std::ranges::count(columns, item.text) == 0) columns.push_back(item.text);
  }
  return columns;
}

}  // namespace

Node* enabled_output(Node& section, const std::string& name) {
  Node& node = *section.find(name);
  if (node.is_true()) section.set(name, parse_yaml_at("{}", node.where));
  return node.is_false() ? nullptr : &node;
}

Output read_output(Node& section, u64 steps, std::size_t atoms) {
  Output output;
  if (Node* thermo = enabled_output(section, "thermo")) {
    output.thermo = ThermoOutput{read_period(*thermo, steps, default_rows),
                                 read_columns(thermo->find("columns"))};
  }
  if (Node* node = enabled_output(section, "trajectory")) {
    TrajectoryOutput trajectory{{},
                                lists(*node, "fields", "velocity"),
                                lists(*node, "fields", "force"),
                                lists(*node, "fields", "energy")};
    const double atom_bytes = 24 + (trajectory.velocity ? 12 : 0) + (trajectory.force ? 12 : 0) +
                              (trajectory.energy ? 4 : 0);
    const double affordable =
        std::floor(default_bytes / (atom_bytes * static_cast<double>(atoms))) - 1;
    trajectory.every = read_period(*node, steps, std::clamp(affordable, 1.0, default_frames));
    output.trajectory = trajectory;
  }
  if (Node* node = enabled_output(section, "checkpoint")) {
    const Node* every = node->find("every");
    const Node* minutes = node->find("minutes");
    if (every != nullptr) output.checkpoint.every = Period{every->integer, every->number};
    if (minutes != nullptr) output.checkpoint.seconds = 60 * minutes->number;
    if (node->children.empty()) {
      output.checkpoint.seconds = 60 * default_minutes;
      node->set("minutes", parse_yaml_at(std::to_string(default_minutes), node->where));
    }
  }
  return output;
}

}  // namespace lockstep
