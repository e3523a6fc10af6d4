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
  performance.threads_per_atom = count("threads_per_atom");
  performance.group_size = count("group_size");
  performance.cells_per_radius = count("cells_per_radius");
  return performance;
}

std::vector<std::string> warnings_about(const Model& model, const Node& deck) {
  const auto& [a, b, c] = model.system.box.vectors();
  const double edge = std::max({norm(a), norm(b), norm(c)});
  if (edge <= model.units.accurate_box) return {};
  return {deck["system"].key_where.says(
      fmt::format("the box is {:.0f} {} long. Forces see positions to 2^-32 of that, so beyond {} "
                  "they are less accurate than usual",
                  edge, model.units.length, model.units.accurate_box))};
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
    system = read_system(*deck.find("system"), path.parent_path(), units, seed);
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
  std::vector<std::string> warnings = warnings_about(model, deck);
  return {std::move(model), emit_yaml(deck), std::move(warnings)};
}

}  // namespace lockstep
