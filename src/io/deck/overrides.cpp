#include "io/deck/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "io/text.hpp"

namespace lockstep {
namespace {

/// Setting one of these replaces the other.
constexpr std::array<std::array<std::string_view, 2>, 2> rivals = {
    {{"steps", "time"}, {"density", "constant"}}};

Node& item_of(Node& list, std::string_view part, const Location& where) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(part.begin(), part.end(), index);
  if (error == std::errc() && end == part.end()) {
    if (index == list.children.size()) list.children.push_back({.where = where});
    if (index < list.children.size()) return list.children[index];
    throw LocatedError(
        where, fmt::format("there is no item {}: the list has {}, and they count from 0", index,
                           list.children.size()));
  }
  for (Node& item : list.children) {
    const Node* name = item.find("name");
    if (name != nullptr && name->text == part) return item;
  }
  throw LocatedError(where, fmt::format("no item of the list has the name '{}'", part));
}

void assign(Node& node, std::span<const std::string_view> path, const Node& value) {
  const std::string part(path.front());
  if (node.kind == Node::Kind::empty || node.kind == Node::Kind::scalar) {
    node.kind = part == "0" ? Node::Kind::list : Node::Kind::map;
    node.text.clear();
  }
  if (node.kind == Node::Kind::list) {
    Node& item = item_of(node, part, value.where);
    if (path.size() > 1) return assign(item, path.subspan(1), value);
    item = value;
    if (value.kind == Node::Kind::empty)
      node.children.erase(node.children.begin() + (&item - node.children.data()));
  } else if (path.size() > 1) {
    Node* child = node.find(part);
    assign(child != nullptr ? *child : node.set(part, {.where = value.where}), path.subspan(1),
           value);
  } else if (value.kind == Node::Kind::empty) {
    node.remove(part);
  } else {
    for (const auto& [one, other] : rivals) {
      if (part == one || part == other) node.remove(part == one ? other : one);
    }
    node.set(part, value);
  }
}

}  // namespace

void apply_override(Node& deck, const std::string& assignment) {
  const Location where{"--set " + assignment};
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string_view> path =
      split(std::string_view(assignment).substr(0, equals), ".");
  if (equals == std::string::npos || equals + 1 == assignment.size() || path.empty() ||
      path.size() > 16) {
    throw LocatedError(where, "write a path and a value, as in --set run.0.steps=500");
  }
  assign(deck, path, parse_yaml_at(assignment.substr(equals + 1), where));
}

}  // namespace lockstep
