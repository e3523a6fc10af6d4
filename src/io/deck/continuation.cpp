#include "io/deck/continuation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/deck/sections.hpp"
#include "io/text.hpp"

namespace lockstep {
namespace {

using Kind = Node::Kind;
using Keys = std::vector<std::string_view>;

bool is_number(const Node& node) {
  return node.number != 0 || node.integer != 0 || node.has_unit || parse_number(node.text) == 0;
}

bool same_scalar(const Node& a, const Node& b) {
  if (is_number(a) && is_number(b)) {
    // A density with a unit is a mass density.
    return a.number == b.number && a.integer == b.integer &&
           (a.key != "density" || a.has_unit == b.has_unit);
  }
  return a.text == b.text || (a.is_true() && b.is_true()) || (a.is_false() && b.is_false());
}

/// A conversion may round to a neighbouring number.
std::string shown(const Node& node) {
  return node.has_unit ? fmt::format("{} ({})", node.text, node.number) : node.text;
}

bool has_ramp(const Node& node) {
  return (node.find("from") != nullptr && node.find("to") != nullptr) ||
         std::ranges::any_of(node.children, has_ramp);
}

bool acts_in(const Node& entry, const Stage& stage) {
  const Node* names = entry.find("stages");
  return names == nullptr || std::ranges::count(names->children, stage.name, &Node::text) > 0;
}

bool ramps_forces(const Node& deck, const Stage& stage) {
  return std::ranges::any_of(deck["forces"].children, [&](const Node& entry) {
    return acts_in(entry, stage) && has_ramp(entry);
  });
}

class Comparison {
 public:
  explicit Comparison(Problems& problems) : problems_(problems) {}

  void refuse(const Location& where, const std::string& path, const std::string& change) {
    problems_.add(where, fmt::format("cannot resume, since {} {}", path, change));
  }

  /// `free` are keys of this map, or of the items of this list, that may change.
  void compare(const Node& now, const Node& then, const std::string& path, const Keys& free = {}) {
    if (now.kind != then.kind) return refuse(now.where, path, "has changed");
    if (now.kind == Kind::scalar && !same_scalar(now, then))
      return refuse(now.where, path, fmt::format("was {} and is now {}", shown(then), shown(now)));
    if (now.kind == Kind::map) return compare_maps(now, then, path, free);
    if (now.children.size() != then.children.size()) {
      return refuse(
          now.where, path,
          fmt::format("had {} items and now has {}", then.children.size(), now.children.size()));
    }
    for (std::size_t i = 0; i < now.children.size(); ++i)
      compare(now.children[i], then.children[i], fmt::format("{}[{}]", path, i), free);
  }

  void compare_stages(const Node& deck, const Node& earlier, u64 least_steps) {
    const Node& now = deck["run"];
    const Node& then = earlier["run"];
    const std::vector<Stage> stages = read_stages(deck, problems_);
    const std::vector<Stage> old = read_stages(earlier, problems_);
    if (stages.size() < old.size())
      return refuse(now.where, "run",
                    fmt::format("had {} stages and now has {}", old.size(), stages.size()));
    u64 end = 0;
    for (std::size_t i = 0; i < old.size(); ++i) {
      const Node& node = now.children[i];
      const std::string path = fmt::format("run[{}]", i);
      compare(node, then.children[i], path, {"name", "steps", "time", "timestep", "output"});
      compare_acting(deck["forces"], earlier["forces"], stages[i], old[i]);
      end += stages[i].steps;
      if (stages[i].timestep != old[i].timestep) {
        const Node* timestep = node.find("timestep");
        // A stage that inherits a changed timestep has no fault of its own.
        if (timestep != nullptr || then.children[i].find("timestep") != nullptr)
          refuse(timestep != nullptr ? timestep->where : node.where, path + ".timestep",
                 fmt::format("was {} and is now {}", old[i].timestep, stages[i].timestep));
        continue;
      }
      const char* reason = i + 1 < old.size() ? "only the last stage can change its length"
                           : old[i].instant() ? "it acts at once. Add a stage instead"
                           : has_ramp(node) || ramps_forces(deck, stages[i])
                               ? "its ramp would change. Add a stage instead"
                           : end < least_steps ? "the run has gone further"
                                               : nullptr;
      if (stages[i].steps == old[i].steps || reason == nullptr) continue;
      const char* key = node.find("time") != nullptr ? "time" : "steps";
      refuse(node.find(key) != nullptr ? node[key].where : node.where,
             fmt::format("{}.{}", path, key),
             fmt::format("gave {} steps and now gives {}, and {}", old[i].steps, stages[i].steps,
                         reason));
    }
  }

 private:
  void compare_acting(const Node& now, const Node& then, const Stage& stage, const Stage& old) {
    for (std::size_t i = 0; i < now.children.size() && i < then.children.size(); ++i) {
      const bool acts = acts_in(now.children[i], stage);
      if (acts == acts_in(then.children[i], old)) continue;
      refuse(now.children[i].where, fmt::format("forces[{}]", i),
             fmt::format("{} in the stage '{}'", acts ? "now acts" : "no longer acts", stage.name));
    }
  }

  void compare_maps(const Node& now, const Node& then, const std::string& path, const Keys& free) {
    const auto path_of = [&](const Node& child) {
      return path.empty() ? child.key : path + '.' + child.key;
    };
    // A file may move. What it holds is compared by its hash.
    const auto counts = [&](const Node& child) {
      return child.key != "file" && child.key != "topology" && child.key != "include" &&
             std::ranges::count(free, child.key) == 0;
    };
    for (const Node& child : now.children) {
      if (!counts(child)) continue;
      if (const Node* old = then.find(child.key)) {
        compare(child, *old, path_of(child));
      } else {
        refuse(child.key_where, path_of(child), "is new");
      }
    }
    for (const Node& old : then.children) {
      if (counts(old) && now.find(old.key) == nullptr) refuse(now.where, path_of(old), "is gone");
    }
  }

  Problems& problems_;
};

void inherit(Node& map, const Node* earlier, const std::string& key) {
  const Node* chosen = earlier != nullptr ? earlier->find(key) : nullptr;
  if (chosen != nullptr && map.find(key) == nullptr) map.set(key, *chosen);
}

}  // namespace

void inherit_choices(Node& deck, const Node& earlier) {
  for (const char* name : {"thermo", "trajectory"}) {
    if (Node* output = enabled_output(*deck.find("output"), name))
      inherit(*output, earlier["output"].find(name), "every");
  }
  // The trajectory that a run began from may have grown since.
  if (Node& system = *deck.find("system"); is_stored_structure(system))
    inherit(system, earlier.find("system"), "frame");
}

void compare_physics(const Node& deck, const Node& earlier, u64 least_steps, Problems& problems) {
  Comparison comparison(problems);
  comparison.compare(deck, earlier, "", {"system", "forces", "run", "output", "performance"});
  comparison.compare(deck["system"], earlier["system"], "system", {"format"});
  comparison.compare(deck["forces"], earlier["forces"], "forces", {"name", "stages"});
  if (deck.find("run") != nullptr && earlier.find("run") != nullptr)
    comparison.compare_stages(deck, earlier, least_steps);
}

}  // namespace lockstep
