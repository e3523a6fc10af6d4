#include "source/run_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "cli/program.hpp"
#include "cli/terminal.hpp"
#include "deck/continuation.hpp"
#include "deck/free_energy/bias_section.hpp"
#include "deck/free_energy/variables_section.hpp"
#include "deck/sweep.hpp"
#include "formats/run_files.hpp"

namespace lockstep {
namespace {

/// Returns all of a deck that says which result its run belongs to.
std::string ensemble_text(Node deck) {
  for (const char* key : {"seed", "output", "performance"}) deck.remove(key);
  for (const char* key : {"file", "frame", "format", "velocities"})
    deck.find("system")->remove(key);
  if (Node* alchemy = deck.find("alchemy")) alchemy->remove("window");
  for (Node& stage :
       deck.find("run") != nullptr ? std::span(deck.find("run")->children) : std::span<Node>()) {
    for (const char* key : {"bias", "steps", "time", "output"}) stage.remove(key);
    if (Node* elastic = stage.find("elastic")) elastic->remove("case");
    if (Node* band = stage.find("neb")) band->remove("image");
  }
  return emit_yaml(deck);
}

}  // namespace

std::vector<u64> RecordedRun::rows(FrameChoice choice) const {
  const std::vector<Stage>& stages = table.timeline.stages;
  const auto last = std::find_if(stages.rbegin(), stages.rend(),
                                 [](const Stage& stage) { return stage.steps > 0; });
  if (choice.stage.empty() && last != stages.rend()) choice.stage = last->name;
  try {
    return choose_frames(table.timeline, choice);
  } catch (const InputError& error) {
    throw InputError(fmt::format("in '{}': {}", folder.string(), error.what()));
  }
}

double RecordedRun::temperature_in(const Stage& stage) const {
  const double temperature =
      stage.thermostats.empty() ? 0 : stage.thermostats.front().temperature.from;
  if (temperature > 0 &&
      std::ranges::count(stage.thermostats, Setpoint{temperature, temperature},
                         &Thermostat::temperature) == std::ssize(stage.thermostats))
    return temperature;
  throw InputError(
      fmt::format("the stage '{}' has no steady temperature, so it has no free energy. Choose "
                  "another with --stage",
                  stage.name));
}

BiasPotential RecordedRun::biases_in(const Stage& stage) const {
  const ForceField field = {.entries = bias_entries(table.timeline.stages, table.units, deck,
                                                    variables_without_atoms(deck["variables"]),
                                                    std::nullopt)};
  return *field.in_stage(stage.index).find<BiasPotential>();
}

bool RecordedRun::has_stage_with(std::string_view key) const {
  return deck.find("run") != nullptr &&
         std::ranges::any_of(deck["run"].children,
                             [&](const Node& stage) { return stage.find(key) != nullptr; });
}

std::vector<std::filesystem::path> run_folders(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / sweep_files::deck)) return {folder};
  const std::filesystem::path deck = folder / sweep_files::deck;
  const std::optional<Sweep> sweep = Sweep::of(parse_yaml(read_deck_text(deck), deck), deck, {});
  std::vector<std::filesystem::path> folders;
  for (std::size_t run = 0; sweep && run < sweep->size(); ++run)
    folders.push_back(folder / Sweep::name_of(run));
  return folders;
}

std::vector<RecordedRun> read_run_set(const Input& input, const std::string& chosen) {
  const std::vector<std::filesystem::path> folders =
      run_folders(input.run_folder().value_or(input.path));
  std::vector<RecordedRun> runs;
  for (const u64 number :
       choose_frames({std::vector<i64>(folders.size()), std::vector<double>(folders.size())},
                     {.frames = chosen})) {
    const std::filesystem::path deck = folders[number] / run_files::deck;
    if (!std::filesystem::exists(deck))
      throw InputError(
          fmt::format("'{}' is not the folder of a run that has begun", folders[number].string()));
    std::ifstream summary(folders[number] / run_files::summary);
    if (const Json last = Json::parse(summary, nullptr, false);
        last.is_object() && last.value("status", "") == "failed")
      refuse_unless(
          input.anyway,
          fmt::format("the run '{}' has failed, so its samples may not be those of an equilibrium",
                      folders[number].string()));
    const std::string text = read_deck_text(deck);
    runs.push_back({folders[number], text, parse_as_run(text, deck),
                    read_thermo_table({.path = folders[number], .anyway = input.anyway})});
    runs.back().table.dihedrals.clear();
    if (ensemble_text(runs.back().deck) != ensemble_text(runs.front().deck))
      throw InputError(
          fmt::format("'{}' and '{}' differ in more than their windows, biases and seeds, so they "
                      "have no common result. Choose some with --runs, as in --runs 0:{}",
                      runs.front().folder.string(), runs.back().folder.string(), number));
  }
  return runs;
}

}  // namespace lockstep
