#include "io/deck/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/hash.hpp"
#include "io/deck/continuation.hpp"
#include "io/deck/overrides.hpp"
#include "io/deck/sections.hpp"
#include "io/deck/validate.hpp"
#include "io/text.hpp"
#include "model/velocities.hpp"

namespace lockstep {
namespace {

constexpr std::size_t largest_deck = 16 << 20;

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

/// Lets the deck take over the earlier one's choices, and throws if its physics is other.
void continue_from(const EarlierDeck& earlier, Node& deck) {
  Node old = parse_yaml(earlier.text, earlier.source);
  validate_deck(old);
  inherit_choices(deck, old);
  Problems problems;
  u64 least_steps = 0;
  if (const Node* run = old.find("run")) {
    for (const Stage& stage : read_stages(*run, problems)) least_steps += stage.steps;
  }
  compare_physics(deck, old, earlier.step.value_or(least_steps), problems);
  problems.throw_if_any();
}

double cutoff_volume(const Node& forces) {
  double cutoff = 0;
  for (const Node& entry : forces.children) cutoff = std::max(cutoff, entry["cutoff"].number);
  return 4 * std::numbers::pi / 3 * cutoff * cutoff * cutoff;
}

/// The system as the deck's files give it, and so before its velocities are drawn.
void note_files(Deck& deck, const Node& system, const std::optional<EarlierDeck>& earlier) {
  const Node* file = system.find("file");
  if (file == nullptr) return;
  const std::string key = "system.file";
  const System& read = deck.model.system;
  deck.files[key] = file->text;
  deck.file_hashes[key] = hash_words(
      std::array{state_hash(read, 0, 0), hash_text(fmt::to_string(fmt::join(read.species, " ")))});
  if (earlier && earlier->file_hashes.contains(key) &&
      earlier->file_hashes.at(key) != deck.file_hashes[key])
    throw LocatedError(
        file->where,
        "cannot resume, since system.file holds another structure than the run began with");
}

}  // namespace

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
  Node deck = parse_yaml(text, path.string());
  for (const std::string& assignment : overrides) apply_override(deck, assignment);
  validate_deck(deck);
  if (context.earlier) continue_from(*context.earlier, deck);

  const UnitSystem& units = unit_system(deck["units"].text);
  const u64 seed = deck["seed"].integer;
  const auto admit = [&](double atoms, double density) {
    if (context.admit && atoms <= most_atoms)
      context.admit(atoms, std::min(atoms, density * cutoff_volume(deck["forces"])));
  };
  Problems problems;
  std::optional<StartingSystem> start;
  ForceField force_field;
  problems.attempt(deck["system"].key_where, [&] {
    start = read_system(*deck.find("system"), {path.parent_path(), units, seed, admit}, problems);
  });
  if (start) force_field = read_forces(deck, start->system, problems);
  const Node* run = deck.find("run");
  std::vector<Stage> stages = run != nullptr ? read_stages(*run, problems) : std::vector<Stage>();
  problems.throw_if_any();

  auto [system, earlier_hash] = std::move(start).value();
  Deck result{{units,
               earlier_hash ? hash_words(std::array{seed, *earlier_hash}) : seed,
               std::move(system),
               std::move(force_field),
               std::move(stages),
               {},
               read_performance(deck.find("performance"))}};
  Model& model = result.model;
  model.output = read_output(*deck.find("output"), model.total_steps(), model.system.atoms.size());
  note_files(result, deck["system"], context.earlier);
  if (const Node* velocities = deck["system"].find("velocities")) {
    const Stage first = model.stages.empty() ? Stage{} : model.stages.front();
    problems.attempt(velocities->where, [&] {
      draw_velocities(model.system, units, (*velocities)["temperature"].number,
                      first.degrees_of_freedom(model.system.atoms.size()), model.seed, 0);
    });
    problems.throw_if_any();
  }
  warn_about_box(model, deck["system"].key_where, problems);
  result.as_run = emit_yaml(deck);
  result.warnings = problems.warnings();
  result.size_keys = size_keys_of(deck["system"]);
  return result;
}

}  // namespace lockstep
