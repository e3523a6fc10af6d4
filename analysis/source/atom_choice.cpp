#include "source/atom_choice.hpp"

#include <fmt/ranges.h>

#include "cli/terminal.hpp"
#include "deck/stages/stage_parts.hpp"
#include "lockstep/errors.hpp"
#include "model/selection/evaluation.hpp"
#include "source/setup.hpp"

namespace lockstep {
namespace {

std::vector<bool> recorded_group(const Contents& contents, const std::string& name) {
  const std::vector<std::string> names =
      contents.deck.empty() ? std::vector<std::string>{"all"}
                            : group_names(parse_yaml(contents.deck, contents.name + ", its deck"));
  const auto bit = std::ranges::find(names, name) - names.begin();
  if (bit == std::ssize(names))
    throw InputError(
        fmt::format("there is no group '{}'. The groups are: {}", name, fmt::join(names, ", ")));
  std::vector<bool> members(contents.atoms(), bit == 0);
  if (bit == 0) return members;
  const std::vector<u32> groups = setup_of(contents, false).groups;
  if (groups.size() != members.size())
    throw InputError(fmt::format("'{}' does not record its groups", contents.name));
  for (std::size_t atom = 0; atom < groups.size(); ++atom)
    members[atom] = (groups[atom] >> bit & 1) != 0;
  return members;
}

SelectableAtoms selectable(const Trajectory& trajectory, u64 frame) {
  const Contents& contents = trajectory.contents();
  const auto geometry = [&trajectory, frame] {
    Snapshot snapshot = trajectory.read(frame);
    return SelectableAtoms::Geometry{std::move(snapshot.positions), snapshot.cell.box().vectors(),
                                     snapshot.cell.periodic()};
  };
  return {.species = contents.species,
          .species_of = contents.species_of,
          .labels = contents.labels,
          .masses = contents.masses,
          .charges = contents.charges,
          .ids = contents.ids,
          .indices = contents.places,
          .bonds = contents.bonds,
          .geometry = geometry,
          .group = [&contents](const std::string& name) { return recorded_group(contents, name); }};
}

}  // namespace

std::string AtomChoice::options() const {
  std::string text;
  if (!species.empty()) text += fmt::format(" --species {}", fmt::join(species, ","));
  if (!selection.empty()) text += " --select " + shell_word(selection);
  return text;
}

std::vector<u32> select_atoms(const Trajectory& trajectory, const std::string& selection, u64 frame,
                              std::string_view option) {
  const Contents& contents = trajectory.contents();
  SelectedAtoms selected;
  try {
    selected = evaluate_selection(parse_selection(selection), selectable(trajectory, frame));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}{}{}", option, error.what(),
                                 contents.lost_topology.empty() ? "" : ". ",
                                 contents.lost_topology));
  }
  std::vector<u32> atoms;
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    if (selected.members[atom]) atoms.push_back(atom);
  }
  if (atoms.empty())
    throw InputError(fmt::format("{}: '{}' selects no atom of '{}'{}{}", option, selection,
                                 contents.name, selected.remarks.empty() ? "" : ": ",
                                 fmt::join(selected.remarks, "; ")));
  for (const std::string& remark : selected.remarks) warn(fmt::format("{}: {}", option, remark));
  return atoms;
}

std::vector<u32> choose_atoms(const Trajectory& trajectory, const AtomChoice& choice, u64 frame) {
  std::vector<u32> atoms = atoms_of_species(trajectory.contents(), choice.species);
  if (choice.selection.empty()) return atoms;
  const std::vector<u32> selected = select_atoms(trajectory, choice.selection, frame, "--select");
  std::erase_if(atoms, [&](u32 atom) { return !std::ranges::binary_search(selected, atom); });
  if (atoms.empty()) throw InputError("no atom meets both --species and --select");
  return atoms;
}

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \t\n'\"\\$`&;|<>()*?[]#~!") == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace lockstep
