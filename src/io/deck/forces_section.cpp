#include "io/deck/forces_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/deck/sections.hpp"
#include "io/text.hpp"

namespace lockstep {
namespace {

using Species = std::vector<std::string>;
/// A matrix by rows, with gaps for the pairs that an entry says nothing about.
using Coverage = std::vector<std::optional<PairParameters>>;

PairParameters parameters_of(const Node& node, const Node& entry) {
  if (node.kind == Node::Kind::scalar) return {};
  const Node* own = node.find("cutoff");
  return {node["epsilon"].number, node["sigma"].number,
          (own != nullptr ? *own : entry["cutoff"]).number};
}

/// A pair takes its own coefficients, else its two species' mixed, else the default.
Coverage read_coefficients(const Node& entry, const Species& species) {
  const std::size_t count = species.size();
  Coverage pairs(count * count);
  std::optional<PairParameters> fallback;
  for (const Node& node : entry["coefficients"].children) {
    const std::vector<std::string_view> names = split(node.key);
    if (node.key == "default") {
      fallback = parameters_of(node, entry);
      continue;
    }
    if (names.empty() || names.size() > 2) {
      throw LocatedError(
          node.key_where,
          fmt::format("'{}' must be a species, two species with a space between them, or 'default'",
                      node.key));
    }
    const std::size_t a = species_index(species, names.front(), node.key_where);
    const std::size_t b = species_index(species, names.back(), node.key_where);
    if (pairs[a * count + b])
      throw LocatedError(node.key_where,
                         fmt::format("the pair '{} {}' is given twice", species[a], species[b]));
    pairs[a * count + b] = pairs[b * count + a] = parameters_of(node, entry);
  }

  const Mixing rule =
      entry["mixing"].text == "geometric" ? Mixing::geometric : Mixing::lorentz_berthelot;
  const Coverage given = pairs;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const auto& a = given[index / count * (count + 1)];
    const auto& b = given[index % count * (count + 1)];
    if (!pairs[index]) pairs[index] = a && b ? mixed(*a, *b, rule) : fallback;
  }
  return pairs;
}

void read_truncation(PairEntry& entry, const Node& node) {
  static const std::map<std::string, Truncation> kinds = {
      {"none", Truncation::none},
      {"shift", Truncation::shift},
      {"force-shift", Truncation::force_shift},
      {"switch", Truncation::charmm_switch},
      {"force-switch", Truncation::force_switch}};
  const Node& truncation = node["truncation"];
  entry.truncation = kinds.at(truncation.text);
  entry.tail_correction = node["tail_correction"].is_true();
  if (entry.tail_correction && entry.truncation != Truncation::none) {
    throw LocatedError(node["tail_correction"].where,
                       fmt::format("the tail correction completes the unchanged potential, so it "
                                   "cannot go with truncation: {}",
                                   truncation.text));
  }

  const Node* from = node.find("switch_from");
  const bool switches =
      entry.truncation == Truncation::charmm_switch || entry.truncation == Truncation::force_switch;
  if (from == nullptr && switches)
    throw LocatedError(truncation.where,
                       fmt::format("truncation: {} needs 'switch_from'", truncation.text));
  if (from == nullptr) return;
  if (!switches)
    throw LocatedError(from->key_where, "switch_from goes with truncation: switch or force-switch");
  entry.switch_from = from->number;
  for (const PairParameters& pair : entry.pairs) {
    if (pair.cutoff > 0 && entry.switch_from > 0.999 * pair.cutoff) {
      throw LocatedError(
          from->where, fmt::format("switch_from must be less than the cutoff, {:g}", pair.cutoff));
    }
  }
}

void require_room_for_cutoff(const PairEntry& entry, const Node& node, const Box& box,
                             const Node* replicate) {
  const double cutoff = entry.longest_cutoff();
  std::array<u32, 3> copies = copies_to_fit(box, cutoff);
  if (copies == std::array{1u, 1u, 1u}) return;

  Location where = node["cutoff"].where;
  for (const Node& pair : node["coefficients"].children) {
    if (const Node* own = pair.find("cutoff"); own != nullptr && own->number == cutoff)
      where = own->where;
  }
  if (replicate != nullptr) {
    Mat3 cell = box.vectors();
    for (std::size_t axis = 0; axis < 3; ++axis)
      cell[axis] = cell[axis] / static_cast<double>(replicate->children[axis].integer);
    const std::array<u32, 3> needed = copies_to_fit(Box(cell), cutoff);
    for (std::size_t axis = 0; axis < 3; ++axis)
      copies[axis] = std::max(needed[axis], static_cast<u32>(replicate->children[axis].integer));
  }
  throw LocatedError(where,
                     fmt::format("the cutoff {:g} is more than half the box's smallest width, "
                                 "{:.8g}. Use a shorter one, or set replicate: [{}] in system",
                                 cutoff, box.smallest_width(), fmt::join(copies, ", ")));
}

void require_every_pair(const std::vector<bool>& covered, const Species& species,
                        const Location& where, Problems& problems) {
  const std::size_t count = species.size();
  std::vector<bool> reported(count);
  for (std::size_t a = 0; a < count; ++a) {
    reported[a] = !covered[a * (count + 1)];
    if (reported[a])
      problems.add(where, fmt::format("no entry of forces has coefficients for the species '{0}'. "
                                      "Give them, or '{0}: none'",
                                      species[a]));
    for (std::size_t b = 0; b < a; ++b) {
      if (covered[a * count + b] || reported[a] || reported[b]) continue;
      problems.add(where, fmt::format("no entry of forces has coefficients for the pair '{0} {1}'. "
                                      "Give them, or '{0} {1}: none'",
                                      species[b], species[a]));
    }
  }
}

}  // namespace

ForcesSection::ForcesSection(Node& deck, const std::filesystem::path&, Problems&) : deck_(deck) {}
std::map<std::string, double> ForcesSection::masses() const { return {}; }
u64 ForcesSection::files_hash() const { return 0; }

double ForcesSection::longest_cutoff() const {
  double cutoff = 0;
  for (const Node& entry : deck_["forces"].children)
    cutoff = std::max(cutoff, entry["cutoff"].number);
  return cutoff;
}

std::vector<std::string> files_of(const Node& section) {
  std::vector<std::string> files;
  for (const Node& child : section.children) {
    if (child.key == "file" && child.kind == Node::Kind::scalar) files.push_back(child.text);
    for (const std::string& file : files_of(child)) files.push_back(file);
  }
  return files;
}

ForceField read_plain_forces(const Node& section, const Species& species) {
  ForceField force_field;
  for (const Node& node : section.children) {
    force_field.entries.push_back({.species = species.size()});
    for (const std::optional<PairParameters>& pair : read_coefficients(node, species))
      force_field.entries.back().pairs.push_back(pair.value_or(PairParameters{}));
  }
  return force_field;
}

ForceField ForcesSection::read(const System& system, const std::vector<Stage>&,
                               Problems& problems) const {
  const Node& deck = deck_;
  const Node& section = deck["forces"];
  const std::size_t count = system.species.size();
  ForceField force_field;
  std::vector<bool> covered(count * count);
  std::vector<std::string> names = {"tail"};
  bool complete = true;
  for (const Node& node : section.children) {
    complete &= problems.attempt(node.where, [&] {
      PairEntry entry{.name = node["type"].text, .species = count};
      if (const Node* name = node.find("name")) {
        if (std::ranges::count(names, name->text) > 0)
          throw LocatedError(name->where, fmt::format("the name '{}' is taken", name->text));
        entry.name = names.emplace_back(name->text);
      }
      for (const std::optional<PairParameters>& pair : read_coefficients(node, system.species)) {
        if (pair) covered[entry.pairs.size()] = true;
        entry.pairs.push_back(pair.value_or(PairParameters{}));
      }
      read_truncation(entry, node);
      require_room_for_cutoff(entry, node, system.box, deck["system"].find("replicate"));
      force_field.entries.push_back(std::move(entry));
    });
  }
  if (complete)
    require_every_pair(covered, system.species, section.children.front()["coefficients"].key_where,
                       problems);
  return force_field;
}

}  // namespace lockstep
