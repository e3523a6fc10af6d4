#include "deck/sweep.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "deck/free_energy/alchemy_section.hpp"
#include "deck/schema.hpp"
#include "deck/stages/band_section.hpp"
#include "deck/stages/elastic_section.hpp"
#include "deck/system/system_parts.hpp"
#include "deck/validate.hpp"
#include "formats/text.hpp"
#include "schema/overrides.hpp"

namespace lockstep {
namespace {

constexpr std::array sweep_keys = {"sweep", "replicas", "exchange"};
constexpr std::size_t most_swept_keys = 256;
constexpr const char* window_path = "alchemy.window";
constexpr const char* image_path = ".neb.image";

std::vector<std::string> paths_of(const Node& key) {
  std::vector<std::string> paths = paths_in(key.key);
  if (paths.empty()) throw LocatedError(key.key_where, "write a path to a key, such as seed");
  return paths;
}

std::string one_line(const Node& value) {
  if (value.kind == Node::Kind::scalar) return value.text;
  if (value.kind == Node::Kind::empty) return "null";
  const bool map = value.kind == Node::Kind::map;
  std::vector<std::string> items;
  for (const Node& item : value.children)
    items.push_back((map ? item.key + ": " : "") + one_line(item));
  return fmt::format("{}{}{}", map ? '{' : '[', fmt::join(items, ", "), map ? '}' : ']');
}

void check_paths(const Node& deck, const Node& grid, const std::vector<std::string>& overrides) {
  // With a final dot, a path begins every path that setting it replaces.
  const auto prefix_of = [&](const std::string& path) { return canonical_path(deck, path) + '.'; };
  std::map<std::string, std::string> undone;
  for (const std::string& assignment : overrides)
    undone.emplace(prefix_of(assignment.substr(0, assignment.find('='))), assignment);
  std::map<std::string, std::string> earlier;
  for (const Node& key : grid.children) {
    for (const std::string& path : paths_of(key)) {
      const std::string prefix = prefix_of(path);
      const auto fail = [&](const std::string& why) {
        throw LocatedError(key.key_where, fmt::format("{} cannot be swept: {}", path, why));
      };
      for (const std::string own : sweep_keys) {
        if (prefix.starts_with(own + '.')) fail("it belongs to the whole sweep");
      }
      if (prefix == "alchemy." || prefix.starts_with("alchemy.windows."))
        fail("the windows make a sweep of their own");
      if (prefix.ends_with(".neb.") || prefix.ends_with(".neb.images."))
        fail("the images make a sweep of their own");
      if (const auto other = earlier.lower_bound(prefix);
          other != earlier.end() && other->first.starts_with(prefix))
        fail(fmt::format("that would undo the sweep of {}", other->second));
      if (const auto other = undone.lower_bound(prefix); other != undone.end() &&
                                                         other->first.starts_with(prefix) &&
                                                         other->second != "alchemy.window=null")
        fail(fmt::format("that would undo --set {}. Use --set 'sweep.{}=[...]'", other->second,
                         path));
      earlier.emplace(prefix, path);
    }
  }
}

void require_distinct_seeds(const Node& grid, u64 replicas) {
  const Node* key = grid.find("seed");
  if (key == nullptr || replicas == 1) return;
  std::vector<double> seeds;
  for (const Node& seed : key->children) {
    if (const std::optional<double> number = parse_number(seed.text)) seeds.push_back(*number);
  }
  std::ranges::sort(seeds);
  const auto overlap = [&](double low, double high) {
    return high - low < static_cast<double>(replicas);
  };
  if (std::ranges::adjacent_find(seeds, overlap) == seeds.end()) return;
  throw LocatedError(key->key_where,
                     fmt::format("replicas count up from each of these seeds, so some runs would "
                                 "be the same. Keep them {} apart, or give only one",
                                 replicas));
}

/// What lies between a path's start and the first of these ends that it has, if anything does.
std::optional<std::string> middle_of(std::string_view path, std::string_view start,
                                     std::initializer_list<std::string_view> ends) {
  if (!path.starts_with(start)) return std::nullopt;
  path.remove_prefix(start.size());
  for (const std::string_view end : ends) {
    if (path.size() > end.size() && path.ends_with(end))
      return std::string(path.substr(0, path.size() - end.size()));
  }
  return std::nullopt;
}

/// The stage, as the path writes it, of which it sets the thermostat's temperature.
std::optional<std::string> heated_stage(const std::string& path) {
  return middle_of(path, "run.", {".thermostat.temperature", ".thermostat.0.temperature"});
}

bool sets_a_temperature(const std::string& path) {
  return std::ranges::any_of(std::array{"run.", "system."}, [&](const char* start) {
    return middle_of(path, start, {".temperature", ".temperature.from", ".temperature.to"})
        .has_value();
  });
}

/// The stage of which a path sets the strength or the place of a bias.
std::optional<std::string> biased_stage(const std::string& path) {
  if (!middle_of(path, "run.",
                 {".k", ".center", ".width", ".lower", ".upper", ".center.from", ".center.to"}))
    return std::nullopt;
  const std::size_t end = path.find(".bias.");
  return end != std::string::npos ? std::optional(path.substr(4, end - 4)) : std::nullopt;
}

bool sets_a_potential(const std::string& path) {
  return path == window_path || biased_stage(path).has_value();
}

/// The key along which runs exchange. Windows come before all else.
std::size_t ladder_key(const Node& grid, const Location& where) {
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < grid.children.size(); ++index) {
    const auto heats_or_biases = [](const std::string& path) {
      return heated_stage(path) || biased_stage(path);
    };
    if (grid.children[index].key == window_path) {
      found = {index};
      break;
    }
    if (std::ranges::any_of(paths_of(grid.children[index]), heats_or_biases))
      found.push_back(index);
  }
  if (found.size() != 1 || grid.children[found[0]].children.size() < 2) {
    throw LocatedError(
        where,
        "exchange needs just one key of the sweep that gives a thermostat two or more "
        "temperatures, as in sweep: {run.0.thermostat.temperature: [300, 310]}. The values of a "
        "bias or two or more windows of alchemy do as well");
  }
  const Node& key = grid.children[found[0]];
  const std::vector<std::string> paths = paths_of(key);
  const bool hamiltonian = std::ranges::any_of(paths, sets_a_potential);
  for (const std::string& path : paths) {
    if (!(hamiltonian ? sets_a_potential(path) : sets_a_temperature(path)))
      throw LocatedError(
          key.key_where,
          fmt::format("runs that exchange may differ only in their {}, and not in {}",
                      hamiltonian ? "biases" : "temperatures", path));
  }
  return found[0];
}

std::vector<std::size_t> numbers_below(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Returns the keys that a deck's methods sweep by themselves: the windows of alchemy, the strains
/// for elastic constants, and the images of a band.
std::vector<Node> implied_keys(const Node& deck) {
  std::vector<Node> keys;
  const auto add = [&](const Node& section, std::string path,
                       const std::vector<std::size_t>& values) {
    Node& list = keys.emplace_back(
        parse_yaml_at(fmt::format("[{}]", fmt::join(values, ", ")), section.key_where));
    list.key = std::move(path);
    list.key_where = section.key_where;
  };
  const auto is_open = [](const Node* section, const char* choice) {
    return section != nullptr && section->kind == Node::Kind::map &&
           section->find(choice) == nullptr;
  };
  if (const Node* alchemy = deck.find("alchemy");
      is_open(alchemy, "window") && window_count(*alchemy) > 1)
    add(*alchemy, window_path, numbers_below(window_count(*alchemy)));
  const std::span<const Node> stages = items_of(deck, "run");
  for (std::size_t index = 0; index < stages.size(); ++index) {
    if (const Node* elastic = stages[index].find("elastic"); is_open(elastic, "case"))
      add(*elastic, fmt::format("run.{}.elastic.case", index),
          elastic_cases(deck.find("system") != nullptr && is_flat(deck["system"])));
    if (const Node* band = stages[index].find("neb"); is_open(band, "image"))
      add(*band, fmt::format("run.{}{}", index, image_path), numbers_below(image_count(*band)));
  }
  return keys;
}

bool sweeps_images(const Node& key) { return key.key.ends_with(image_path); }

/// True if a stage's metadynamics shares its hills among the replicas.
bool has_walkers(const Node& node) {
  return (node.key == "walkers" && node.is_true()) ||
         std::ranges::any_of(node.children, has_walkers);
}

/// Runs that differ only in their seeds would else be one run, and count as independent samples.
void require_use_of_seed(Node deck, const Model& model, const std::filesystem::path& path) {
  if (model.stages.empty() || model.draws_random_numbers()) return;
  const Location where = deck.where;
  deck.set("seed", parse_yaml_at(std::to_string(~std::stoull(deck["seed"].text)), where));
  if (state_hash(build_deck(std::move(deck), path, {}).model.system, 0, 0) !=
      state_hash(model.system, 0, 0))
    return;
  throw LocatedError(
      where,
      "the replicas would all be the same run, since nothing in it depends on the seed. Give each "
      "its own start with system.velocities, or use a langevin or bussi thermostat");
}

}  // namespace

std::optional<Sweep> Sweep::of(const Node& deck, const std::filesystem::path& path,
                               const std::vector<std::string>& overrides) {
  if (std::ranges::all_of(sweep_keys, [&](const char* key) { return deck.find(key) == nullptr; }) &&
      implied_keys(deck).empty())
    return std::nullopt;
  Sweep sweep(deck, path);
  for (const Node& grid : sweep.grids_) check_paths(deck, grid, overrides);
  return sweep;
}

Sweep::Sweep(Node deck, std::filesystem::path path)
    : path_(std::move(path)), text_(emit_yaml(deck)), common_(std::move(deck)) {
  Node own{.kind = Node::Kind::map, .where = common_.where};
  for (const char* key : sweep_keys) {
    if (const Node* node = common_.find(key)) own.children.push_back(*node);
    common_.remove(key);
  }
  validate_keys(own);
  const Node* grids = own.find("sweep");
  if (grids != nullptr && grids->kind == Node::Kind::list) {
    grids_ = grids->children;
  } else {
    grids_.push_back(grids != nullptr ? *grids : Node{.where = common_.where});
  }
  const std::vector<Node> implied = implied_keys(common_);
  for (Node& grid : grids_) {
    for (const Node& key : implied) {
      if (grid.find(key.key) == nullptr) grid.children.push_back(key);
    }
  }
  if (const Node* exchange = own.find("exchange")) exchange_ = *exchange;
  walkers_ = common_.find("run") != nullptr && has_walkers(common_["run"]);
  if (walkers_ && exchange_)
    throw LocatedError(exchange_->key_where, "the walkers of metadynamics cannot exchange too");
  band_ = std::ranges::any_of(implied, sweeps_images);
  if (band_ && (exchange_ || walkers_))
    throw LocatedError(common_["run"].key_where,
                       "the images of a band cannot exchange, or be walkers");
  const Node* replicas = own.find("replicas");
  for (std::size_t grid = 0; grid < grids_.size(); ++grid)
    add_runs(grid, replicas != nullptr ? replicas->integer : 1);
}

// The last key changes fastest, and the replica faster still.
void Sweep::add_runs(std::size_t grid, u64 replicas) {
  const std::vector<Node>& keys = grids_[grid].children;
  u64 count = replicas;
  for (const Node& key : keys) {
    count = std::min<u64>(count * key.children.size(), most_runs + 1);
    const std::string column = paths_of(key).front();
    if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
    if (columns_.size() > most_swept_keys || keys.size() > most_swept_keys)
      throw LocatedError(key.key_where, fmt::format("the sweep has over {} keys", most_swept_keys));
  }
  if (runs_.size() + count > most_runs)
    throw LocatedError(grids_[grid].where, fmt::format("the sweep has over {} runs", most_runs));
  require_distinct_seeds(grids_[grid], replicas);

  const std::size_t rungs =
      exchange_
          ? ladder_key(grids_[grid], exchange_->key_where)
          : static_cast<std::size_t>(std::ranges::find_if(keys, sweeps_images) - keys.begin());
  std::map<std::pair<std::vector<std::size_t>, u64>, u32> ladders;
  for (u64 number = 0; number < count; ++number) {
    Run& run =
        runs_.emplace_back(Run{grid, std::vector<std::size_t>(keys.size()), number % replicas});
    u64 rest = number / replicas;
    for (std::size_t key = keys.size(); key-- > 0; rest /= keys[key].children.size())
      run.picks[key] = rest % keys[key].children.size();
    if (walkers_) {
      run.replica_index = ReplicaIndex{ladders_, static_cast<u32>(run.replica)};
      if (run.replica + 1 == replicas) ++ladders_;
    }
    if (!exchange_ && !band_) continue;
    std::vector<std::size_t> others = run.picks;
    const auto index = static_cast<u32>(std::exchange(others[rungs], 0));
    const auto [ladder, fresh] = ladders.try_emplace({others, run.replica}, ladders_);
    if (fresh) ++ladders_;
    run.replica_index = ReplicaIndex{ladder->second, index};
  }
}

std::string Sweep::name_of(std::size_t run) { return fmt::format("{:04}", run); }

std::vector<std::string> Sweep::values_of(std::size_t run) const {
  std::vector<std::string> values(columns_.size());
  const std::vector<Node>& keys = grids_[runs_[run].grid].children;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const auto column = std::ranges::find(columns_, paths_of(keys[key]).front()) - columns_.begin();
    values[static_cast<std::size_t>(column)] = one_line(keys[key].children[runs_[run].picks[key]]);
  }
  return values;
}

Node Sweep::deck_of(std::size_t run) const {
  Node deck = common_;
  const std::vector<Node>& keys = grids_[runs_[run].grid].children;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    for (const std::string& path : paths_of(keys[key]))
      assign(deck, path, keys[key].children[runs_[run].picks[key]], keys[key].key_where);
  }
  Node seed{.kind = Node::Kind::map};
  if (const Node* given = deck.find("seed")) seed.children.push_back(*given);
  validate_keys(seed);
  deck.set("seed",
           parse_yaml_at(std::to_string(seed["seed"].integer + runs_[run].replica), deck.where));
  return deck;
}

u64 Sweep::seed_of(std::size_t run) const { return std::stoull(deck_of(run)["seed"].text); }

Ladder Sweep::ladder_of(std::size_t run, const Node& deck, const Node& section) const {
  const Node& grid = grids_[runs_[run].grid];
  const Node& key = grid.children[ladder_key(grid, section.key_where)];
  Ladder ladder{runs_[run].replica_index.value_or(ReplicaIndex{}), key.children.size(), &section};
  ladder.hamiltonian = std::ranges::any_of(paths_of(key), sets_a_potential);
  for (const std::string& path : paths_of(key)) {
    if (const std::optional<std::string> stage = heated_stage(canonical_path(deck, path)))
      ladder.stages.push_back(*stage);
  }
  return ladder;
}

bool Sweep::is_second_sample(std::size_t run) const {
  const std::vector<Node>& keys = grids_[runs_[run].grid].children;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (keys[key].key == "seed" && runs_[run].picks[key] == 1) return true;
  }
  return runs_[run].replica == 1;
}

Deck Sweep::read(std::size_t run, DeckContext context) const {
  try {
    Node deck = deck_of(run);
    if (exchange_) context.ladder = ladder_of(run, deck, *exchange_);
    if (walkers_ || band_) context.walker = runs_[run].replica_index;
    Deck built = build_deck(deck, path_, context);
    if (built.model.force_field.external())
      throw LocatedError(deck["forces"].key_where,
                         "an external model serves one run at a time, and not a sweep or replicas");
    if (is_second_sample(run) && !context.earlier && !context.first_release_sweep)
      require_use_of_seed(std::move(deck), built.model, path_);
    return built;
  } catch (const InputError& error) {
    std::string settings;
    const std::vector<std::string> values = values_of(run);
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (!values[column].empty())
        settings += fmt::format(", {}: {}", columns_[column], values[column]);
    }
    throw InputError(fmt::format("{}\n  That is in run {} of the sweep{}", error.what(),
                                 name_of(run), settings));
  }
}

}  // namespace lockstep
