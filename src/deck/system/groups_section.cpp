#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <utility>

#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "formats/molecule_files.hpp"
#include "formats/text.hpp"
#include "model/selection/evaluation.hpp"

namespace lockstep {
namespace {

using Members = std::vector<bool>;

/// Reads an id such as "17", or a range such as "1-100".
std::pair<i64, i64> id_range(const Node& item) {
  const std::vector<std::string_view> ends = split(item.text, "-");
  const auto id = [&](std::string_view text) {
    const double value = parse_number(trimmed(text)).value_or(0);
    return value == std::floor(value) && value < 0x1p62 ? static_cast<i64>(value) : 0;
  };
  if (std::ssize(ends) == 1 + std::ranges::count(item.text, '-') && ends.size() <= 2 &&
      id(ends.front()) >= 1 && id(ends.back()) >= id(ends.front()))
    return {id(ends.front()), id(ends.back())};
  throw LocatedError(
      item.where,
      fmt::format("'{}' is not an id or a range such as 1-100. Ids count from 1", item.text));
}

Members with_ids(std::span<const Node> items, const System& system) {
  const std::vector<i64>& ids = system.origin.ids;
  const auto count = std::ssize(system.atoms);
  const auto atoms_up_to = [&](i64 id) {
    return ids.empty() ? std::min<i64>(id, count) : std::ranges::upper_bound(ids, id) - ids.begin();
  };
  Members members(system.atoms.size());
  for (const Node& item : items) {
    const auto [first, last] = id_range(item);
    if (atoms_up_to(first - 1) == atoms_up_to(last) || last > (ids.empty() ? count : ids.back()))
      throw LocatedError(item.where, fmt::format("no atom has the id {}", last));
    std::fill(members.begin() + atoms_up_to(first - 1), members.begin() + atoms_up_to(last), true);
  }
  return members;
}

/// Reads "17", "1-100" or "-2-0", since residues can count from below 1. Returns nothing for a
/// name.
std::optional<std::pair<double, double>> residue_range(const Node& item) {
  if (item.text.find_first_not_of("0123456789- ") != std::string::npos) return std::nullopt;
  const std::string_view text = trimmed(item.text);
  const std::size_t dash = text.find('-', 1);
  const std::optional<double> first = parse_number(trimmed(text.substr(0, dash)));
  const std::optional<double> last =
      dash == std::string_view::npos ? first : parse_number(trimmed(text.substr(dash + 1)));
  if (first && last && *first <= *last) return std::pair(*first, *last);
  throw LocatedError(item.where,
                     fmt::format("'{}' is not a number or a range such as 1-100", item.text));
}

/// A residue goes by its name, its number or a range of numbers.
Members with_labels(const Node& group, const char* key, const System& system) {
  const std::vector<AtomLabel>& labels = system.molecules().labels;
  Members members(system.atoms.size(), group.find(key) == nullptr);
  const bool by_residue = std::string_view(key) == "residues";
  for (const Node& item : items_of(group, key)) {
    const auto range = by_residue ? residue_range(item) : std::nullopt;
    bool any = false;
    for (std::size_t id = 0; id < labels.size(); ++id) {
      const AtomLabel& label = labels[id];
      if (range ? label.residue_number >= range->first && label.residue_number <= range->second
                : (by_residue ? label.residue : label.name) == item.text)
        members[id] = any = true;
    }
    if (!any)
      throw LocatedError(item.where,
                         fmt::format("the system has no {} '{}'",
                                     by_residue ? "residue" : "atom with the name", item.text));
  }
  return members;
}

Members in_index_file(const Node* index, std::size_t atoms) {
  return index == nullptr ? Members(atoms, true)
                          : read_index_group((*index)["file"].text, (*index)["group"].text, atoms);
}

Members in_parts(const Node& group, const Node& section, const StartingSystem& start) {
  Members members(start.system.atoms.size(), group.find("part") == nullptr);
  for (const Node& name : items_of(group, "part")) {
    const std::span<const Node> parts = items_of(section, "parts");
    const auto part = std::ranges::find_if(parts, [&](const Node& one) {
      return one.find("name") != nullptr && one["name"].text == name.text;
    });
    if (part == parts.end())
      throw LocatedError(name.where,
                         fmt::format("no item of system.parts has the name '{}'", name.text));
    for (std::size_t id = 0; id < members.size(); ++id) {
      if (start.part_of[id % start.part_of.size()] == part - parts.begin()) members[id] = true;
    }
  }
  return members;
}

/// A group is a selection, or a map that may have one.
const Node* selection_node(const Node& group) {
  return group.kind == Node::Kind::scalar ? &group : group.find("select");
}

/// Returns a bit for each group that must be known before this one.
u32 groups_needed(const Node& group, const std::vector<std::string>& names) {
  u32 needed = 0;
  for (const Node& name : items_of(group, "except")) needed |= 1u << group_index(names, &name);
  const Node* selection = selection_node(group);
  if (selection == nullptr) return needed;
  for (const std::string& name :
       located(selection->where, [&] { return parse_selection(selection->text).groups(); })) {
    const Node used = {.where = selection->where, .text = name};
    needed |= 1u << group_index(names, &used);
  }
  return needed;
}

/// `groups` has the bits of the groups that are known so far.
SelectedAtoms in_selection(const Node* selection, const StartingSystem& start,
                           const std::vector<std::string>& names, const std::vector<u32>& groups) {
  const System& system = start.system;
  if (selection == nullptr) return {Members(system.atoms.size(), true)};
  std::vector<u32> species;
  std::vector<double> masses;
  for (const Atom& atom : system.atoms) {
    species.push_back(atom.species);
    masses.push_back(atom.mass);
  }
  const auto geometry = [&] {
    const auto [x, y, z] = system.boundary.open;
    SelectableAtoms::Geometry result{{}, system.box.vectors(), {!x, !y, !z}};
    for (const Atom& atom : system.atoms) result.positions.push_back(start.place_of(atom));
    return result;
  };
  const auto group = [&](const std::string& name) {
    const auto bit = std::ranges::find(names, name) - names.begin();
    Members members;
    for (const u32 bits : groups) members.push_back((bits >> bit & 1) != 0);
    return members;
  };
  const SelectableAtoms atoms = {.species = system.species,
                                 .species_of = species,
                                 .labels = system.molecules().labels,
                                 .masses = masses,
                                 .charges = system.molecules().charges,
                                 .ids = system.origin.ids,
                                 .bonds = system.molecules().bonds,
                                 .geometry = geometry,
                                 .group = group};
  return located(selection->where,
                 [&] { return evaluate_selection(parse_selection(selection->text), atoms); });
}

/// Returns the atoms that meet those conditions of a group which need no other group.
Members select(const Node& group, const Node& section, const StartingSystem& start) {
  const System& system = start.system;
  Members members = group.find("ids") != nullptr ? with_ids(items_of(group, "ids"), system)
                                                 : Members(system.atoms.size(), true);
  Members species(system.species.size(), group.find("species") == nullptr);
  for (const Node& name : items_of(group, "species"))
    species[species_index(system.species, name.text, name.where)] = true;
  const Region region = read_region(group.find("region"), system.box, system.origin.corner);
  const Members named = with_labels(group, "names", system);
  const Members in_residues = with_labels(group, "residues", system);
  const Members of_parts = in_parts(group, section, start);
  const Members indexed = in_index_file(group.find("index"), members.size());
  for (std::size_t id = 0; id < members.size(); ++id) {
    const Atom& atom = system.atoms[id];
    members[id] = members[id] && named[id] && in_residues[id] && indexed[id] && of_parts[id] &&
                  species[atom.species] && region.contains(start.place_of(atom));
  }
  return members;
}

/// Keeps the one member that is nearest to the point, across periodic faces too. Of several at one
/// distance, it keeps the first.
void keep_nearest(Members& members, const Node& point, const StartingSystem& start) {
  const System& system = start.system;
  const Mat3& vectors = system.box.vectors();
  const Mat3 reciprocal = reciprocal_of(vectors);
  const Vec3 target = point.kind == Node::Kind::list
                          ? vector_of(point)
                          : (system.origin.corner + Vec3{0.5, 0.5, 0.5}) * vectors;
  double least = HUGE_VAL;
  std::size_t nearest = 0;
  for (std::size_t id = 0; id < members.size(); ++id) {
    if (!members[id]) continue;
    Vec3 apart = reciprocal * (start.place_of(system.atoms[id]) - target);
    for (std::size_t axis = 0; axis < 3; ++axis)
      apart[axis] -= system.boundary.open[axis] ? 0 : std::round(apart[axis]);
    members[id] = false;
    if (const double distance = norm(apart * vectors); distance < least - 1e-7) {
      least = distance;
      nearest = id;
    }
  }
  members[nearest] = least < HUGE_VAL;
}

}  // namespace

std::vector<std::string> group_names(const Node& deck) {
  std::vector<std::string> names = {"all"};
  const Node* section = deck.find("groups");
  if (section == nullptr) return names;
  for (const Node& group : section->children) {
    // A group's name becomes part of the names of columns.
    const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
    if (group.key == "all") throw LocatedError(group.key_where, "the group 'all' is there already");
    if (group.key.empty() || !std::ranges::all_of(group.key, plain))
      throw LocatedError(group.key_where, "a group's name has letters, digits, '_' and '-'");
    names.push_back(group.key);
  }
  if (section->children.size() > most_groups)
    throw LocatedError(section->key_where, fmt::format("the limit is {} groups", most_groups));
  std::sort(names.begin() + 1, names.end());
  return names;
}

u32 atom_with_id(const System& system, const Node& id) {
  const Members members = with_ids(std::span(&id, 1), system);
  return static_cast<u32>(std::ranges::find(members, true) - members.begin());
}

u32 group_index(const std::vector<std::string>& names, const Node* name) {
  if (name == nullptr) return 0;
  const auto found = std::ranges::find(names, name->text);
  if (found != names.end()) return static_cast<u32>(found - names.begin());
  throw LocatedError(
      name->where,
      fmt::format(
          "there is no group '{}'. The groups are: {}{}", name->text, fmt::join(names, ", "),
          names.size() == 1 ? ". Name others under 'groups', as in groups: {solute: not water}"
                            : ""));
}

std::vector<u32> read_groups(const Node& deck, const StartingSystem& start) {
  const std::vector<std::string> names = group_names(deck);
  if (names.size() == 1) return {};
  std::vector<u32> groups(start.system.atoms.size(), 1);
  // Each round reads the groups that use only known ones.
  for (u32 known = 1, before = 0; std::popcount(known) < std::ssize(names);) {
    if (std::exchange(before, known) == known)
      throw LocatedError(deck["groups"].key_where,
                         "some groups are defined by each other, in a circle");
    for (u32 index = 1; index < names.size(); ++index) {
      const Node& group = deck["groups"][names[index]];
      if ((known >> index & 1) != 0 || (groups_needed(group, names) & ~known) != 0) continue;
      u32 excepted = 0;
      for (const Node& name : items_of(group, "except"))
        excepted |= 1u << group_index(names, &name);
      const SelectedAtoms selected = in_selection(selection_node(group), start, names, groups);
      Members members = select(group, deck["system"], start);
      for (std::size_t id = 0; id < groups.size(); ++id)
        members[id] = members[id] && selected.members[id] && (groups[id] & excepted) == 0;
      if (const Node* point = group.find("nearest")) keep_nearest(members, *point, start);
      for (std::size_t id = 0; id < groups.size(); ++id)
        groups[id] |= members[id] ? 1u << index : 0;
      if (std::ranges::count(members, true) == 0)
        throw LocatedError(
            group.key_where,
            fmt::format("no atom is in the group '{}'{}{}", group.key,
                        selected.remarks.empty() ? "" : ": ", fmt::join(selected.remarks, "; ")));
      known |= 1u << index;
    }
  }
  return groups;
}

}  // namespace lockstep
