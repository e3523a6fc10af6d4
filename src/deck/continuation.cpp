#include "deck/continuation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/file_comments.hpp"
#include "deck/release.hpp"
#include "deck/sections.hpp"
#include "deck/validate.hpp"
#include "formats/text.hpp"
#include "schema/overrides.hpp"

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

/// Null if the stage's steps do not depend on its length.
const char* obstacle_to_lengthening(const Node& deck, const Stage& stage) {
  if (stage.instant()) return "it acts at once. Add a stage instead";
  if (has_ramp(deck["run"].children[stage.index]) || ramps_forces(deck, stage))
    return "its ramp would change. Add a stage instead";
  return nullptr;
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
                                              : obstacle_to_lengthening(earlier, old[i]);
      if (reason == nullptr && end < least_steps) reason = "the run has gone further";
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

/// Copies what the earlier run chose where the deck left the choice open: periods, a frame, and
/// the defaults that a topology's files gave.
void inherit_choices(Node& deck, const Node& earlier) {
  for (const char* name : {"thermo", "trajectory"}) {
    if (Node* output = enabled_output(*deck.find("output"), name))
      inherit(*output, earlier["output"].find(name), "every");
  }
  std::vector<Node>& entries = deck.find("forces")->children;
  for (std::size_t i = 0; i < std::min(entries.size(), earlier["forces"].children.size()); ++i) {
    const Node& entry = earlier["forces"].children[i];
    if (entry["type"].text != "topology" || entries[i]["type"].text != "topology") continue;
    if (entry.find("truncation") != nullptr && entry["truncation"].text == "none")
      inherit(entries[i], &entry, "truncation");
    inherit(entries[i], &entry, "tail_correction");
  }
  if (Node* alchemy = deck.find("alchemy")) inherit(*alchemy, earlier.find("alchemy"), "windows");
  // The trajectory that a run began from may have grown since.
  if (Node& system = *deck.find("system"); is_stored_structure(system)) {
    inherit(system, earlier.find("system"), "frame");
    inherit(system, earlier.find("system"), "reference");
  }
  Node* parts = deck.find("system")->find("parts");
  const Node* old_parts = earlier["system"].find("parts");
  if (parts == nullptr || old_parts == nullptr) return;
  for (std::size_t n = 0; n < std::min(parts->children.size(), old_parts->children.size()); ++n) {
    if (is_stored_structure(parts->children[n]))
      inherit(parts->children[n], &old_parts->children[n], "frame");
  }
}

/// The files of the parts are read again, to be compared, if all are there and none is an earlier
/// run's, which may have gone on since. Otherwise they keep the names that the run recorded.
bool must_read_parts(Node& parts, const Node& old, const std::filesystem::path& folder) {
  const auto has_file = [](const Node& part) { return part.find("file") != nullptr; };
  const auto is_lost = [&](const Node& part) {
    std::error_code absent;
    return has_file(part) && (is_stored_structure(part) ||
                              !std::filesystem::exists(folder / part["file"].text, absent));
  };
  if (std::ranges::none_of(parts.children, is_lost))
    return std::ranges::any_of(parts.children, has_file);
  for (std::size_t n = 0; n < parts.children.size(); ++n) {
    if (const Node* file = old.children[n].find("file")) parts.children[n].set("file", *file);
  }
  return false;
}

/// Gives the last stage the length that takes it to this step, if it is shorter.
void reach_step(Node& deck, u64 step) {
  Problems ignored;
  const std::vector<Stage> stages = read_stages(deck, ignored);
  if (stages.empty() || stages.back().first_step + stages.back().steps >= step) return;
  Node& last = deck.find("run")->children.back();
  const u64 steps = step - stages.back().first_step;
  last.remove("time");
  last.set("steps", parse_yaml_at(std::to_string(steps), last.where)).integer = steps;
}

}  // namespace

Node parse_as_run(const std::string& text, const std::string& source) {
  Node deck = parse_yaml(text, source);
  validate_deck(deck);
  if (is_first_release_run(text)) add_first_release_defaults(deck);
  return deck;
}

bool is_one_run(const std::string& one, const std::string& other) {
  const auto continues = [](const std::string& later, const std::string& earlier) {
    Problems problems;
    return problems.attempt({}, [&] {
      Problems differences;
      compare_physics(parse_as_run(later, "deck"), parse_as_run(earlier, "deck"), 0, differences);
      differences.throw_if_any();
    });
  };
  return one == other ||
         (comments_agree(one, other) && (continues(one, other) || continues(other, one)));
}

void compare_physics(const Node& deck, const Node& earlier, u64 least_steps, Problems& problems) {
  Comparison comparison(problems);
  comparison.compare(deck, earlier, "", {"system", "forces", "run", "output", "performance"});
  comparison.compare(deck["system"], earlier["system"], "system", {"format", "parameters"});
  comparison.compare(deck["forces"], earlier["forces"], "forces",
                     {"name", "stages", "socket", "timeout"});
  if (deck.find("run") != nullptr && earlier.find("run") != nullptr)
    comparison.compare_stages(deck, earlier, least_steps);
}

bool continue_from(const EarlierDeck& earlier, const Node& old, Node& deck,
                   const std::filesystem::path& folder) {
  inherit_choices(deck, old);
  if (earlier.lengthens) reach_step(deck, earlier.step.value_or(0));
  Problems problems;
  u64 least_steps = 0;
  for (const Stage& stage : read_stages(old, problems)) least_steps += stage.steps;
  compare_physics(deck, old, earlier.step.value_or(least_steps), problems);
  problems.throw_if_any();
  if (earlier.system == nullptr) return true;

  if (Node* parts = deck.find("system")->find("parts"))
    return must_read_parts(*parts, old["system"]["parts"], folder);
  // The file may be gone, or be the checkpoint of a run that has gone on since.
  Node* file = deck.find("system")->find("file");
  const Node* old_file = old["system"].find("file");
  if (file == nullptr || old_file == nullptr) return false;
  std::error_code absent;
  const std::filesystem::path path = folder / file->text;
  if (std::filesystem::exists(path, absent) && is_first_release_run(earlier.text) &&
      !changed_since({path}, earlier.source)) {
    file->text = std::filesystem::canonical(path);
    return false;
  }
  if (std::filesystem::exists(path, absent) &&
      !(is_stored_structure(deck["system"]) &&
        std::filesystem::equivalent(path, old_file->text, absent)))
    return true;
  file->text = old_file->text;
  return false;
}

std::string lengthened(const Deck& deck, u64 steps) {
  if (deck.model.stages.empty())
    throw InputError(
        "the deck has no stages. Add some, as in run: [{steps: 1000, timestep: 0.005}]");
  const Stage& last = deck.model.stages.back();
  Node node = parse_yaml(deck.as_run, "deck");
  if (const char* obstacle = obstacle_to_lengthening(node, last)) {
    throw InputError(
        fmt::format("the deck ends at step {}, and its last stage cannot get longer, since {}",
                    deck.model.total_steps(), obstacle));
  }
  assign(node, fmt::format("run.{}.steps", last.index),
         parse_yaml_at(std::to_string(steps - last.first_step), node.where), node.where);
  std::size_t comments = 0;
  while (deck.as_run[comments] == '#') comments = deck.as_run.find('\n', comments) + 1;
  return deck.as_run.substr(0, comments) + emit_yaml(node);
}

}  // namespace lockstep
