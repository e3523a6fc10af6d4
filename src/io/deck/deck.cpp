#include "io/deck/deck.hpp"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

Deck read_deck(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  LineReader reader(path);
  std::string text;
  while (const std::optional<std::string> line = reader.next()) {
    text += *line + '\n';
    if (text.size() > largest_deck)
      throw LocatedError({path.string()}, "this is over 16 MB, which is too large for a deck");
  }
  return parse_deck(text, path, overrides);
}

Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides) {
  Node deck = parse_yaml(text, path.string());
  for (const std::string& assignment : overrides) apply_override(deck, assignment);
  validate_deck(deck);

  const UnitSystem& units = unit_system(deck["units"].text);
  const u64 seed = deck["seed"].integer;
  Problems problems;
  std::optional<System> system;
  ForceField force_field;
  problems.attempt(deck["system"].key_where, [&] {
    system = read_system(*deck.find("system"), path.parent_path(), units, seed, problems);
  });
  if (system) force_field = read_forces(deck, *system, problems);
  const Node* run = deck.find("run");
  std::vector<Stage> stages = run != nullptr ? read_stages(*run, problems) : std::vector<Stage>();
  problems.throw_if_any();

  Model model{units,
              seed,
              std::move(system).value(),
              std::move(force_field),
              std::move(stages),
              {},
              read_performance(deck.find("performance"))};
  model.output = read_output(*deck.find("output"), model.total_steps(), model.system.atoms.size());
  if (const Node* velocities = deck["system"].find("velocities")) {
    const Stage first = model.stages.empty() ? Stage{} : model.stages.front();
    problems.attempt(velocities->where, [&] {
      draw_velocities(model.system, units, (*velocities)["temperature"].number,
                      first.degrees_of_freedom(model.system.atoms.size()), seed, 0);
    });
    problems.throw_if_any();
  }
  warn_about_box(model, deck["system"].key_where, problems);
  return {std::move(model), emit_yaml(deck), problems.warnings(), size_keys_of(deck["system"])};
}

}  // namespace lockstep
