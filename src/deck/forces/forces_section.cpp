#include "deck/forces/forces_section.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/nearest_image.hpp"
#include "deck/forces/force_overlaps.hpp"
#include "forces/bonded/bonded_potential.hpp"
#include "forces/force_types.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

using Names = std::vector<std::string>;

void require_room_for_cutoff(const ForceEntry& entry, const EntryReader& reader,
                             const ForceField& force_field, const Box& box, const Node* replicate) {
  const double cutoff = entry.potential->longest_cutoff();
  std::array<u32, 3> copies = copies_to_fit(box, cutoff);
  if (force_field.fits(cutoff, box)) return;

  if (replicate != nullptr) {
    Mat3 cell = box.vectors();
    for (std::size_t axis = 0; axis < 3; ++axis)
      cell[axis] = cell[axis] / static_cast<double>(replicate->children[axis].integer);
    const std::array<u32, 3> needed = copies_to_fit(Box(cell), cutoff);
    for (std::size_t axis = 0; axis < 3; ++axis)
      copies[axis] = std::max(needed[axis], static_cast<u32>(replicate->children[axis].integer));
  }
  const double longest = longest_cutoff_in(box);
  const std::string limit =
      force_field.searches_images() && longest > box.smallest_width() / 2
          ? fmt::format("{:.6g}, the longest that this box allows", longest)
          : fmt::format("half the box's smallest width, {:.8g}", box.smallest_width());
  throw LocatedError(
      reader.source_of_cutoff(cutoff).where,
      fmt::format("the cutoff {:g} is more than {}. {} replicate: [{}] in system", cutoff, limit,
                  entry.potential->many_body() ? "Set" : "Use a shorter one, or set",
                  fmt::join(copies, ", ")));
}

std::vector<std::size_t> read_stage_list(const Node* list, const std::vector<Stage>& stages) {
  std::vector<std::size_t> indices;
  if (list == nullptr) return indices;
  Names names;
  for (const Stage& stage : stages) names.push_back(stage.name);
  for (const Node& name : list->children) {
    indices.push_back(
        static_cast<std::size_t>(std::ranges::find(names, name.text) - names.begin()));
    if (indices.back() == names.size())
      throw LocatedError(
          name.where, fmt::format("run has no stage '{}'. It has: {}", name.text,
                                  names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
  }
  return indices;
}

/// Returns whether they are all covered. `when` names the stage, if that matters.
bool require_every_pair(const std::vector<CoveringEntry>& entries, std::size_t stage,
                        const Names& species, const EntryReader& first, const std::string& when,
                        Problems& problems) {
  const std::size_t count = species.size();
  const auto covered = [&](std::size_t a, std::size_t b) {
    return std::ranges::any_of(entries, [&](const CoveringEntry& one) {
      return one.entry.acts_in(stage) && !one.covered.empty() && one.covered[a * count + b];
    });
  };
  const bool only_files = std::ranges::none_of(entries, [](const CoveringEntry& one) {
    return one.entry.as<PairPotential>() != nullptr || one.entry.as<BondedPotential>() != nullptr;
  });
  bool all = true;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      if (covered(a, b) || (a != b && !(covered(a, a) && covered(b, b)))) continue;
      const std::string name = a == b ? species[a] : species[b] + ' ' + species[a];
      const std::string advice = first.advice_on_species();
      problems.add(
          first.source_of_species().key_where,
          fmt::format(
              "no entry of forces has coefficients for the {} '{}'{}. {}",
              a == b ? "species" : "pair", name, when,
              !advice.empty() && (a == b || only_files) ? advice
              : only_files
                  ? "An alloy needs one file with all its elements, as setfl has and funcfl "
                    "has not. Otherwise add an entry of pairs, if only with 'default: none'"
                  : fmt::format("Give them, or '{}: none'", name)));
      all = false;
    }
  }
  return all;
}

}  // namespace

ForcesSection::ForcesSection(Node& deck, const std::filesystem::path& folder, Problems& problems)
    : deck_(deck) {
  PotentialFiles files(unit_system(deck["units"].text), folder, problems);
  for (Node& entry : deck.find("forces")->children) {
    files.next_entry();
    problems.attempt(entry.where, [&] {
      readers_.push_back(force_type(entry["type"].text).open(entry, files));
    });
  }
  files_hash_ = files.hash();
}

std::map<std::string, double> ForcesSection::masses() const {
  std::map<std::string, double> masses;
  for (const auto& reader : readers_) reader->add_masses(masses);
  return masses;
}

double ForcesSection::longest_cutoff() const {
  double cutoff = 0;
  for (const auto& reader : readers_) cutoff = std::max(cutoff, reader->reach());
  return cutoff;
}

ForceField ForcesSection::read(const System& system, const std::vector<Stage>& stages,
                               const DeckContext& context, Problems& problems) const {
  const std::vector<Node>& nodes = deck_["forces"].children;
  const EntrySource source = {deck_,
                              system,
                              system.atoms.size(),
                              unit_system(deck_["units"].text),
                              problems,
                              context.calculators};
  std::vector<CoveringEntry> entries;
  std::vector<const Node*> sources;
  std::vector<const EntryReader*> owners;
  Names names = {"tail"};
  std::size_t sound = 0;
  for (const auto& reader : readers_) {
    const Node& node = reader->node;
    sound += problems.attempt(node.where, [&] {
      const Node* name = node.find("name");
      if (name != nullptr && std::ranges::count(names, name->text) > 0)
        throw LocatedError(name->where, fmt::format("the name '{}' is taken", name->text));
      if (name != nullptr) names.push_back(name->text);
      std::array<std::size_t, 2> place = {static_cast<std::size_t>(&node - nodes.data()), 0};
      for (CoveringEntry& part : reader->read(source)) {
        part.entry.source = place;
        ++place[1];
        if (name != nullptr || part.entry.name.empty())
          part.entry.name = (name != nullptr ? *name : node["type"]).text;
        part.entry.stages = read_stage_list(node.find("stages"), stages);
        owners.push_back(reader.get());
        entries.push_back(std::move(part));
        sources.push_back(&node);
      }
    });
  }

  ForceField force_field;
  for (const CoveringEntry& one : entries) force_field.entries.push_back(one.entry);
  const EntryReader* refused = nullptr;  // A topology has several parts with one cutoff.
  for (std::size_t n = 0; n < entries.size() && !context.any_box; ++n) {
    if (owners[n] != refused && !problems.attempt(sources[n]->where, [&] {
          require_room_for_cutoff(entries[n].entry, *owners[n], force_field, system.box,
                                  deck_["system"].find("replicate"));
        }))
      refused = owners[n];
  }
  check_overlaps(entries, sources, system, problems);

  const bool staged =
      std::ranges::any_of(nodes, [](const Node& node) { return node.find("stages") != nullptr; });

  for (std::size_t stage = 0; sound == nodes.size() && stage < (staged ? stages.size() : 1);
       ++stage) {
    const std::string when = staged ? fmt::format(" in the stage '{}'", stages[stage].name) : "";
    if (!require_every_pair(entries, stage, system.species, *readers_.front(), when, problems))
      break;
  }
  return force_field;
}

std::shared_ptr<const Potential> ForcesSection::read_again(std::array<std::size_t, 2> source,
                                                           const Model& outline,
                                                           Problems& problems) const {
  return readers_.at(source[0])
      ->read({deck_, outline.system, outline.atom_count(), outline.units, problems, {}})
      .at(source[1])
      .entry.potential;
}

Names files_of(const Node& section) {
  Names files;
  for (const Node& child : section.children) {
    if ((child.key == "file" || child.key == "library") && child.kind == Node::Kind::scalar)
      files.push_back(child.text);
    for (const std::string& file : files_of(child)) files.push_back(file);
  }
  return files;
}

ForceField read_plain_forces(Node& deck, const System& system) {
  Problems ignored;
  const UnitSystem& units = unit_system(deck["units"].text);
  PotentialFiles none(units, {}, ignored);
  ForceField force_field;
  for (Node& node : deck.find("forces")->children) {
    const std::string& type = node["type"].text;
    if (type == table_style.type || std::ranges::count(pair_styles(), type, &PairStyle::type) == 0)
      continue;
    const auto reader = force_type(type).open(node, none);
    force_field.entries.push_back(
        reader->read({deck, system, system.atoms.size(), units, ignored, {}}).front().entry);
  }
  return force_field;
}

}  // namespace lockstep
