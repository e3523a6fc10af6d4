#include "deck/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/hash.hpp"
#include "deck/continuation.hpp"
#include "deck/file_comments.hpp"
#include "deck/forces/forces_section.hpp"
#include "deck/free_energy/free_energy.hpp"
#include "deck/model_checks.hpp"
#include "deck/molecules/defaults.hpp"
#include "deck/molecules/molecule_parts.hpp"
#include "deck/molecules/restraints.hpp"
#include "deck/predecessor.hpp"
#include "deck/release.hpp"
#include "deck/sections.hpp"
#include "deck/stages/band_section.hpp"
#include "deck/sweep.hpp"
#include "deck/system/system_parts.hpp"
#include "deck/system/velocities_section.hpp"
#include "deck/validate.hpp"
#include "forces/external/external_potential.hpp"
#include "formats/structure/stored_structure.hpp"
#include "formats/text.hpp"
#include "model/momentum.hpp"
#include "model/reshape.hpp"
#include "schema/overrides.hpp"

namespace lockstep {
namespace {

constexpr std::size_t largest_deck = 16 << 20;
constexpr std::string_view as_run_title = "# The deck as Lockstep ran it.\n";
constexpr std::string_view external_remark =
    "# An external model gave forces to this run, so its bits are outside Lockstep's promise.\n";
constexpr std::string_view edited_remark =
    "# A program changed the state of this run, so this deck alone does not repeat it.\n";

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
  if (const Node* triples = section->find("triples")) performance.triples = triples->is_true();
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
  add(&system, {"topology", "parameters", "include", "defines", "charges"});
  add(system.find("water"), {"model"});
  for (const Node& stage : items_of(deck, "run")) add(&stage, {"defines"});
  if (is_molecular(deck) && system.find("topology") == nullptr) add(&system, {"file"});
  return text;
}

/// Makes their paths absolute. They must be there if they are `needed`.
void find_index_files(Node& deck, const std::filesystem::path& folder, bool needed) {
  if (deck.find("groups") == nullptr) return;
  for (Node& group : deck.find("groups")->children) {
    Node* file = group.find("index") != nullptr ? group.find("index")->find("file") : nullptr;
    if (file == nullptr) continue;
    if (needed) existing_file(*file, folder);
    if (!needed)
      file->text =
          std::filesystem::weakly_canonical(std::filesystem::absolute(folder / file->text));
  }
}

void require_same_atoms(const System& read, const System& saved) {
  if (read.atoms.size() == saved.atoms.size()) return;
  throw InputError(
      fmt::format("cannot resume, since system.file holds another structure than the run began "
                  "with: {} atoms, and not {}",
                  read.atoms.size(), saved.atoms.size()));
}

std::vector<std::filesystem::path> input_files(const Node& deck, const Provenance& provenance) {
  std::vector<std::filesystem::path> files = provenance.included;
  if (const Node* topology = deck["system"].find("topology")) files.emplace_back(topology->text);
  for (const char* key : {"system", "forces", "groups", "run"}) {
    if (deck.find(key) != nullptr)
      std::ranges::copy(files_of(deck[key]), std::back_inserter(files));
  }
  return files;
}

}  // namespace

bool is_as_run(std::string_view text) { return text.starts_with(as_run_title); }

void mark_edited(Deck& deck) {
  if (deck.as_run.find(edited_remark) == std::string::npos)
    deck.as_run.insert(as_run_title.size(), edited_remark);
}

std::string read_deck_text(const std::filesystem::path& path) {
  LineReader reader(path);
  std::string text;
  while (const std::optional<std::string> line = reader.next_verbatim()) {
    text += *line + '\n';
    if (text.size() > largest_deck)
      throw LocatedError({path.string()}, "this is over 16 MB, which is too large for a deck");
  }
  return text;
}

Node parse_deck_text(const std::string& text, const std::string& source,
                     const std::vector<std::string>& overrides) {
  Node deck = parse_overridden(text, source, overrides);
  // A deck that release 0.1.0 recorded has the defaults of that release.
  if (is_as_run(text) && is_first_release_run(text)) add_first_release_defaults(deck);
  return deck;
}

Deck read_deck(const std::filesystem::path& path, const std::vector<std::string>& overrides,
               const DeckContext& context) {
  return parse_deck(read_deck_text(path), path, overrides, context);
}

Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides, const DeckContext& context) {
  Node deck = parse_deck_text(text, path.string(), overrides);
  if (Node* alchemy = deck.find("alchemy"); context.window && alchemy != nullptr &&
                                            alchemy->kind == Node::Kind::map &&
                                            alchemy->find("window") == nullptr) {
    alchemy->set("window", parse_yaml_at(std::to_string(*context.window), alchemy->where));
    deck.remove("exchange");
  }
  const std::optional<Sweep> sweep = Sweep::of(deck, path, overrides);
  if (!sweep) return build_deck(std::move(deck), path, context);
  Deck first = sweep->read(0, context);
  first.warnings.push_back(
      fmt::format("{} is a sweep, and only its first run is used here", deck.where.source));
  return first;
}

Deck build_deck(Node deck, const std::filesystem::path& path, const DeckContext& context) {
  validate_deck(deck);
  const bool released =
      context.earlier ? is_first_release_run(context.earlier->text) : context.first_release_sweep;
  if (released) add_first_release_defaults(deck);
  Problems problems(released);
  add_openmm_defaults(deck, path.parent_path(), problems);
  bool reading = true;
  // A resumed run keeps its columns, whatever stages it adds.
  std::optional<std::vector<std::string>> earlier_columns;
  if (context.earlier) {
    Node old = parse_as_run(context.earlier->text, context.earlier->source);
    reading = continue_from(*context.earlier, old, deck, path.parent_path());
    earlier_columns = kept_columns(old);
  }
  const bool comparing = reading;
  reading = reading || is_molecular(deck);  // No checkpoint has the topology.
  const System* saved = context.earlier ? context.earlier->system : nullptr;

  const UnitSystem& units = unit_system(deck["units"].text);
  const u64 seed = deck["seed"].integer;
  const ForcesSection forces(deck, path.parent_path(), problems);
  SystemSize size;
  const auto admit = [&](double atoms, double density, double topology_bytes) {
    const double cutoff_volume = 4 * std::numbers::pi / 3 * std::pow(forces.longest_cutoff(), 3);
    // Charges that the deck gives are not in the topology yet.
    if (is_molecular(deck)) topology_bytes = std::max<double>(topology_bytes, sizeof(double));
    size = {atoms, is_vacuum(deck) ? 0 : std::min(atoms, density * cutoff_volume), topology_bytes};
    if (context.admit && atoms <= most_atoms) context.admit(size);
  };
  std::optional<StartingSystem> start;
  ForceField force_field;
  std::vector<Wall> walls;
  Predecessor predecessor;
  const bool sound = problems.attempt(deck["system"].key_where, [&] {
    if (deck["system"].find("topology") == nullptr)
      refuse_keys(deck["system"], {"parameters"}, "a system that has no 'topology'");
    if (reading) {
      start =
          read_system(*deck.find("system"),
                      {path.parent_path(), units, seed, admit, forces.masses(), &deck}, problems);
      add_molecular_defaults(deck, *start, problems);
      if (start->draft.provenance.program != Provenance::Program::gromacs)
        refuse_stage_defines(deck);
      if (is_stored_structure(deck["system"]))
        take_stored_labels(start->system, deck["system"]["file"].text);
    } else {
      const auto atoms = static_cast<double>(saved->atoms.size());
      admit(atoms, atoms / saved->box.volume(), 0);
      start = {*saved};
    }
    if (saved != nullptr) require_same_atoms(start->system, *saved);
    find_index_files(deck, path.parent_path(), saved == nullptr);
    // Groups are chosen once, as the run begins.
    start->system.groups = saved != nullptr ? saved->groups : read_groups(deck, *start);
    walls = read_walls(deck, start->system, !comparing);
    if (saved == nullptr || comparing) predecessor = read_predecessor(deck["system"]);
    predecessor.hand_on_reference(deck, start->system);
    // The reference is read with the topology again, which would repeat its errors.
    if (reading && !problems.any() && deck["system"].find("reference") != nullptr)
      read_reference_positions(start->system, *deck.find("system"),
                               {path.parent_path(), units, seed, admit, forces.masses(), &deck});
    for (std::size_t axis = 0; reading && axis < 3; ++axis) {
      if (start->system.boundary.open[axis])
        fit_open_axis(start->system, axis, walls, forces.longest_cutoff(), 0);
    }
    predecessor.hand_on_extents(start->system, walls);
  });

  std::vector<Stage> stages = read_stages(deck, problems);
  if (sound && start) force_field = forces.read(start->system, stages, context, problems);
  problems.throw_if_any();

  auto [system, earlier_hash, draft, part_of] = std::move(start).value();
  // A structure file may be the end of an earlier run with this seed, whose noise must not repeat.
  if (!earlier_hash && !structure_files(deck["system"]).empty())
    earlier_hash = state_hash(system, 0, 0);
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
  model.fixed_references = deck["system"].find("reference") != nullptr;
  std::optional<u64> structure;
  if (comparing && !structure_files(deck["system"]).empty())
    structure = structure_hash(model.system);
  add_free_energy_entries(model, deck, draft.state_b, path.parent_path(), context, problems);
  fit_protocol(model, deck, problems);
  // Once the band has been relaxed, the checkpoint has all that is needed.
  if (saved == nullptr || saved->stages_begun < model.stages.size())
    problems.attempt(deck.where, [&] {
      read_final_structure(model, deck,
                           {path.parent_path(), units, seed, admit, forces.masses(), &deck});
    });
  // A thermostat that scales velocities would take a file's drift for heat. LAMMPS does, and its
  // files run as they do there.
  const auto stepping =
      std::ranges::find_if(model.stages, [](const Stage& stage) { return stage.steps > 0; });
  const bool scaled = stepping != model.stages.end() &&
                      stepping->has(&Thermostat::scales_velocities) &&
                      draft.provenance.program != Provenance::Program::lammps;
  const u32 drifting = scaled ? all_axes : predecessor.disturbed_axes;
  plan_momentum_removal(model, moves_groups(deck["system"]) ? 0 : drifting);
  problems.attempt(deck["output"].key_where,
                   [&] { read_output(deck, model, earlier_columns, problems); });
  fit_molecules(model, deck, problems);
  check_heat_flux(model, deck, problems);
  check_external_entries(model, deck, problems);
  problems.throw_if_any();
  if (context.ladder) read_exchange(*context.ladder, model, problems);
  if (context.walker) join_walkers(*context.walker, model, deck["run"].key_where);
  result.files = input_files(deck, draft.provenance);
  const std::string comment = release_comment(released) +
                              std::string(model.force_field.external() ? external_remark : "") +
                              exchange_comment(context, deck.where) +
                              file_comments(deck, model.system, structure, forces,
                                            {context.earlier, result.files, problems});
  if (context.earlier && saved != nullptr) {
    const std::shared_ptr<const Topology> topology = model.system.topology;
    if (reading) model.system = *saved;
    model.system.topology = topology;
    model.seed = context.earlier->seed;
    model.first_step = context.earlier->step.value_or(0);
  } else if (const Node* velocities = deck["system"].find("velocities")) {
    problems.attempt(velocities->where, [&] { set_starting_velocities(model, *velocities); });
    problems.throw_if_any();
  }
  warn_of_rest(model, deck, problems);
  warn_of_short_cutoff(model, deck, problems);
  warn_about_box(model, deck["system"].key_where, problems);
  result.as_run = std::string(as_run_title) + comment + emit_yaml(deck);
  if (context.earlier && saved != nullptr &&
      context.earlier->text.find(edited_remark) != std::string::npos)
    mark_edited(result);
  result.warnings = problems.warnings();
  result.forces = forces_text(deck) + free_energy_structure(model, deck);
  result.charmm = draft.provenance.charmm;
  result.size = size;
  result.files_hash = forces.files_hash();
  result.size_keys = size_keys_of(deck["system"]);
  return result;
}

}  // namespace lockstep
