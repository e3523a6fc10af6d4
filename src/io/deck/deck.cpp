#include "io/deck/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/hash.hpp"
#include "core/version.hpp"
#include "io/deck/continuation.hpp"
#include "io/deck/forces_section.hpp"
#include "io/deck/molecule_parts.hpp"
#include "io/deck/overrides.hpp"
#include "io/deck/sections.hpp"
#include "io/deck/stage_parts.hpp"
#include "io/deck/sweep.hpp"
#include "io/deck/system_parts.hpp"
#include "io/deck/validate.hpp"
#include "io/text.hpp"
#include "model/reshape.hpp"
#include "model/velocities.hpp"

namespace lockstep {
namespace {

constexpr std::size_t largest_deck = 16 << 20;
constexpr std::string_view as_run_title = "# The deck as Lockstep ran it.\n";

Performance read_performance(const Node* section) {
  Performance performance;
  if (section == nullptr) return performance;
  const auto count = [section](const char* key) -> std::optional<u32> {
    const Node* value = section->find(key);
    if (value == nullptr) return std::nullopt;
    return static_cast<u32>(parse_number(value->text).value_or(1));
  };
  if (const Node* listed = section->find("neighbor_list"))
    performance.neighbor_list = listed->is_true();
  if (const Node* skin = section->find("skin")) performance.skin = skin->number;
  if (const Node* tune = section->find("tune")) performance.tune = tune->is_true();
  performance.tile_atoms = count("tile_atoms");
  performance.threads_per_atom = count("threads_per_atom");
  performance.group_size = count("group_size");
  performance.cells_per_radius = count("cells_per_radius");
  return performance;
}

std::map<std::string, std::array<u32, 3>> size_keys_of(const Node& system) {
  const Node* lattice = system.find("lattice");
  const Node* copies = system.find("replicate");
  if (lattice == nullptr)
    return {{"system.replicate", copies != nullptr ? counts_of(*copies) : std::array{1u, 1u, 1u}}};
  const Node* tilt = lattice->find("tilt");
  return {{"system.lattice.cells", counts_of((*lattice)["cells"])},
          {"system.lattice.tilt", tilt != nullptr ? counts_of(*tilt) : std::array{0u, 0u, 0u}}};
}

std::string forces_text(const Node& deck) {
  std::string text;
  const auto add = [&](const Node* section, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (const Node* node = section != nullptr ? section->find(key) : nullptr)
        text += key + emit_yaml(*node);
    }
  };
  const Node& system = deck["system"];
  add(&deck, {"units", "forces", "constraints", "performance"});
  add(&system, {"topology", "include", "defines", "charges"});
  add(system.find("water"), {"model"});
  if (is_molecular(deck) && system.find("topology") == nullptr) add(&system, {"file"});
  return text;
}

void fit_protocol(Model& model, const Node& deck, Problems& problems) {
  const Freedom freedom(model.system, model.walls);
  for (Stage& stage : model.stages) {
    const Node& node = deck["run"].children[stage.index];
    problems.attempt(node.where, [&] { fit_stage(stage, node, model, freedom); });
  }
  const Boundary& boundary = model.system.boundary;
  for (const Node& entry : deck["forces"].children) {
    const Node* tail = entry.find("tail_correction");
    if (tail == nullptr || !tail->is_true()) continue;
    if (boundary.flat) {
      problems.add(tail->where, "the tail correction is for three dimensions");
    } else if (boundary.open != std::array<bool, 3>{}) {
      problems.warn(tail->where,
                    "the tail correction is that of a uniform fluid, and this one has a surface");
    }
  }
}

void fit_molecules(Model& model, const Node& deck, Problems& problems) {
  if (is_vacuum(deck)) model.performance.neighbor_list = false;
  const auto& trajectory = model.output.trajectory;
  if (trajectory && trajectory->stress &&
      (model.force_field.has_mesh() || model.system.molecules().rigid()))
    problems.add(deck["output"].key_where,
                 "each atom's stress is not available with PME, constraints or virtual sites");
}

/// Makes their paths absolute.
void find_index_files(Node& deck, const std::filesystem::path& folder) {
  if (deck.find("groups") == nullptr) return;
  for (Node& group : deck.find("groups")->children) {
    if (Node* index = group.find("index")) existing_file(*index->find("file"), folder);
  }
}

void warn_of_rest(const Model& model, const Node& deck, Problems& problems) {
  const auto moves = [](const Atom& atom) { return atom.velocity != decltype(atom.velocity){}; };
  if (model.first_step > 0 || std::ranges::any_of(model.system.atoms, moves)) return;
  for (const Stage& stage : model.stages) {
    if (stage.initial_temperature) return;
    if (stage.steps == 0) continue;
    if (stage.has(Thermostat::Kind::bussi) || stage.has(Thermostat::Kind::nose_hoover)) {
      problems.warn(deck["run"].children[stage.index]["thermostat"].key_where,
                    "the atoms begin at rest, and this thermostat only scales their velocities. "
                    "Draw some with 'velocities'");
    }
    return;
  }
}

void warn_about_box(const Model& model, const Location& where, Problems& problems) {
  const Box& box = model.system.box;
  const auto& [a, b, c] = box.vectors();
  const double edge = std::max({norm(a), norm(b), norm(c)});
  if (edge > model.units.accurate_box) {
    problems.warn(where, fmt::format("the box is {:.0f} {} long. Forces see positions to 2^-32 of "
                                     "that, so beyond {} they are less accurate than usual",
                                     edge, model.units.length, model.units.accurate_box));
  }
  if (model.output.trajectory && !model.stages.empty() && box.vectors() != box.aligned()) {
    problems.warn(where,
                  "the box does not have a along x and b in the xy plane. The trajectory keeps its "
                  "orientation, which MDAnalysis "
                  "ignores: turn the frames first, as docs/files.md shows");
  }
}

/// Lets the deck take over the earlier one's choices, and throws if its physics is other. Returns
/// whether its structure has to be read: to start from, or to be compared with the earlier one.
bool continue_from(const EarlierDeck& earlier, const Node& old, Node& deck,
                   const std::filesystem::path& folder) {
  inherit_choices(deck, old);
  Problems problems;
  u64 least_steps = 0;
  for (const Stage& stage : read_stages(old, problems)) least_steps += stage.steps;
  compare_physics(deck, old, earlier.step.value_or(least_steps), problems);
  problems.throw_if_any();
  if (earlier.system == nullptr) return true;

  // The file may be gone, or be the checkpoint of a run that has gone on since.
  Node* file = deck.find("system")->find("file");
  const Node* old_file = old["system"].find("file");
  if (file == nullptr || old_file == nullptr) return false;
  std::error_code absent;
  const std::filesystem::path path = folder / file->text;
  if (std::filesystem::exists(path, absent) &&
      !(is_stored_structure(deck["system"]) &&
        std::filesystem::equivalent(path, old_file->text, absent)))
    return true;
  file->text = old_file->text;
  return false;
}

/// A comment for the deck as run, with a hash of what its files gave, or else the earlier deck's.
/// Throws if the two differ. Another arithmetic may read the same file to other bits.
std::string hash_comment(std::string_view what, std::optional<u64> hash,
                         const std::optional<EarlierDeck>& earlier, const Location& where,
                         const std::string& change) {
  const std::string start = fmt::format("# In arithmetic {}, {} gave ", arithmetic_version, what);
  const std::size_t place = earlier ? earlier->text.find(start) : std::string::npos;
  std::string old = earlier && place != std::string::npos
                        ? earlier->text.substr(place, start.size() + 16) + '\n'
                        : "";
  if (!hash) return old;
  std::string comment = start + hexadecimal(*hash) + '\n';
  if (!old.empty() && old != comment) throw LocatedError(where, "cannot resume, since " + change);
  return comment;
}

/// `read` is the system, if its file was read.
std::string file_comments(const Node& deck, const System* read, const Topology* topology,
                          const ForcesSection& forces, const std::optional<EarlierDeck>& earlier) {
  std::string comments;
  if (const Node* file = deck["system"].find("file")) {
    std::optional<u64> hash;
    if (read != nullptr) {
      hash = hash_words(std::array{state_hash(*read, 0, 0),
                                   hash_text(fmt::to_string(fmt::join(read->species, " ")))});
    }
    comments = hash_comment("system.file", hash, earlier, file->where,
                            "system.file holds another structure than the run began with");
  }
  if (topology != nullptr && is_molecular(deck)) {
    comments += hash_comment("the topology", topology->hash(), earlier, deck["system"].key_where,
                             "the topology is not the one that the run began with");
  }
  if (files_of(deck["forces"]).empty()) return comments;
  return comments + hash_comment("the potential files", forces.files_hash(), earlier,
                                 deck["forces"].key_where,
                                 "a potential file holds other values than the run began with");
}

}  // namespace

bool is_as_run(std::string_view text) { return text.starts_with(as_run_title); }

std::string read_deck_text(const std::filesystem::path& path) {
  LineReader reader(path);
  std::string text;
  while (const std::optional<std::string> line = reader.next()) {
    text += *line + '\n';
    if (text.size() > largest_deck)
      throw LocatedError({path.string()}, "this is over 16 MB, which is too large for a deck");
  }
  return text;
}

Deck read_deck(const std::filesystem::path& path, const std::vector<std::string>& overrides,
               const DeckContext& context) {
  return parse_deck(read_deck_text(path), path, overrides, context);
}

Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides, const DeckContext& context) {
  Node deck = parse_overridden(text, path.string(), overrides);
  const std::optional<Sweep> sweep = Sweep::of(deck, path, overrides);
  if (!sweep) return build_deck(std::move(deck), path, context);
  Deck first = sweep->read(0, context);
  first.warnings.push_back(
      fmt::format("{} is a sweep, and only its first run is used here", path.string()));
  return first;
}

Deck build_deck(Node deck, const std::filesystem::path& path, const DeckContext& context) {
  validate_deck(deck);
  bool reading = true;
  std::optional<bool> with_conserved;  // A resumed run keeps its columns, whatever stages it adds.
  if (context.earlier) {
    Node old = parse_yaml(context.earlier->text, context.earlier->source);
    validate_deck(old);
    reading = continue_from(*context.earlier, old, deck, path.parent_path());
    with_conserved = has_conserved_column(old);
  }
  const bool comparing = reading;
  reading = reading || is_molecular(deck);  // No checkpoint has the topology.
  const System* saved = context.earlier ? context.earlier->system : nullptr;

  const UnitSystem& units = unit_system(deck["units"].text);
  const u64 seed = deck["seed"].integer;
  Problems problems;
  const ForcesSection forces(deck, path.parent_path(), problems);
  const auto admit = [&](double atoms, double density) {
    const double cutoff_volume = 4 * std::numbers::pi / 3 * std::pow(forces.longest_cutoff(), 3);
    if (context.admit && atoms <= most_atoms)
      context.admit(atoms, is_vacuum(deck) ? 0 : std::min(atoms, density * cutoff_volume));
  };
  std::optional<StartingSystem> start;
  ForceField force_field;
  std::vector<Wall> walls;
  const bool sound = problems.attempt(deck["system"].key_where, [&] {
    if (reading) {
      start =
          read_system(*deck.find("system"),
                      {path.parent_path(), units, seed, admit, forces.masses(), &deck}, problems);
      find_index_files(deck, path.parent_path());
    } else {
      const auto atoms = static_cast<double>(saved->atoms.size());
      admit(atoms, atoms / saved->box.volume());
      start = {*saved};
    }
    if (reading) start->system.groups = read_groups(deck, *start);
    walls = read_walls(deck, start->system, !comparing);
    for (std::size_t axis = 0; reading && axis < 3; ++axis) {
      if (start->system.boundary.open[axis])
        fit_open_axis(start->system, axis, walls, forces.longest_cutoff(), 0);
    }
  });

  std::vector<Stage> stages = read_stages(deck, problems);
  if (sound && start) force_field = forces.read(start->system, stages, problems);
  problems.throw_if_any();

  auto [system, earlier_hash, draft] = std::move(start).value();
  Deck result{{units,
               earlier_hash ? hash_words(std::array{seed, *earlier_hash}) : seed,
               std::move(system),
               std::move(force_field),
               std::move(stages),
               {},
               read_performance(deck.find("performance"))}};
  Model& model = result.model;
  model.groups = group_names(deck);
  model.walls = std::move(walls);
  fit_protocol(model, deck, problems);
  problems.attempt(deck["output"].key_where, [&] { read_output(deck, model, with_conserved); });
  fit_molecules(model, deck, problems);
  problems.throw_if_any();
  if (context.ladder) read_exchange(*context.ladder, model, problems);
  const std::string comment = exchange_comment(context, deck.where) +
                              file_comments(deck, comparing ? &model.system : nullptr,
                                            model.system.topology.get(), forces, context.earlier);
  for (const char* key : {"file", "topology"}) {
    if (const Node* file = deck["system"].find(key)) result.files.emplace_back(file->text);
  }
  for (const std::string& file : files_of(deck["forces"])) result.files.emplace_back(file);
  if (context.earlier && saved != nullptr) {
    const std::shared_ptr<const Topology> topology = model.system.topology;
    if (reading) model.system = *saved;
    model.system.topology = topology;
    model.seed = context.earlier->seed;
    model.first_step = context.earlier->step.value_or(0);
  } else if (const Node* velocities = deck["system"].find("velocities")) {
    const auto moving = std::ranges::find(model.stages, false, &Stage::instant);
    const Stage first = moving != model.stages.end() ? *moving : Stage{};
    problems.attempt(velocities->where, [&] {
      draw_velocities(model.system, model, first, (*velocities)["temperature"].number);
    });
    problems.throw_if_any();
  }
  warn_of_rest(model, deck, problems);
  warn_about_box(model, deck["system"].key_where, problems);
  result.as_run = std::string(as_run_title) + comment + emit_yaml(deck);
  result.warnings = problems.warnings();
  result.forces = forces_text(deck);
  result.size_keys = size_keys_of(deck["system"]);
  return result;
}

}  // namespace lockstep
