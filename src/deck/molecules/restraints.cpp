#include "deck/molecules/restraints.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/hash.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"

namespace lockstep {
namespace {

bool is_restraint(const BondedTerm& term) { return term.family == Family::restraint; }

u64 hash_without_restraints(Topology topology) {
  std::erase_if(topology.terms, is_restraint);
  return topology.hash();
}

std::string macro_of(const std::string& define) { return define.substr(0, define.find('=')); }

/// The fractions of one box are those of another only if their vectors are alike.
bool are_alike(const Box& one, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (norm(one.vectors()[axis] - other.vectors()[axis]) > 0.4 * norm(other.vectors()[axis]))
      return false;
  }
  return true;
}

}  // namespace

u32 restraint_set_of(const Node& deck, std::size_t stage) {
  const std::span<const Node> stages = items_of(deck, "run");
  const std::span<const Node> own = items_of(stages[stage], "defines");
  if (own.empty()) return 0;
  const auto first = std::ranges::find_if(stages, [&](const Node& other) {
    return std::ranges::equal(own, items_of(other, "defines"), {}, &Node::text, &Node::text);
  });
  return static_cast<u32>(first - stages.begin()) + 1;
}

bool differ_only_in_restraints(const TopologyFile& one, const TopologyFile& other) {
  return one.masses == other.masses && one.species_of == other.species_of &&
         hash_without_restraints(one.topology) == hash_without_restraints(other.topology);
}

void add_stage_restraints(TopologyFile& file, const std::filesystem::path& path,
                          const GromacsOptions& options, const SystemContext& context,
                          Problems& problems) {
  const std::span<const Node> stages = items_of(*context.deck, "run");
  for (std::size_t index = 0; index < stages.size(); ++index) {
    const u32 set = restraint_set_of(*context.deck, index);
    if (set != index + 1) continue;
    const Node& defines = stages[index]["defines"];
    GromacsOptions own = options;
    for (const Node& name : items_of(stages[index], "defines")) {
      std::erase_if(own.defines,
                    [&](const std::string& one) { return macro_of(one) == macro_of(name.text); });
      own.defines.push_back(name.text);
    }
    Problems repeated;  // Its warnings have been given.
    const TopologyFile staged = read_gromacs_topology(path, own, context.units, repeated);
    repeated.throw_if_any();
    // A name of the system's may be one that only this stage asks for.
    std::erase_if(file.unused_defines, [&](const std::string& name) {
      return std::ranges::count(staged.unused_defines, name) == 0;
    });
    for (const Node& name : items_of(stages[index], "defines")) {
      if (std::ranges::count(staged.unused_defines, macro_of(name.text), macro_of) > 0)
        problems.add(name.where, fmt::format("no file of the topology asks for '{}', so it would "
                                             "have no effect. Correct it, or remove it",
                                             name.text));
    }
    if (!differ_only_in_restraints(staged, file))
      throw LocatedError(defines.key_where,
                         "these names change more of the topology than its restraints. A name that "
                         "changes the force field belongs in system.defines");
    for (BondedTerm term : staged.topology.terms) {
      term.restraint_set = set;
      if (is_restraint(term)) file.topology.terms.push_back(term);
    }
    for (const std::filesystem::path& included : staged.provenance.included) {
      if (std::ranges::count(file.provenance.included, included) == 0)
        file.provenance.included.push_back(included);
    }
  }
}

void refuse_stage_defines(const Node& deck) {
  for (const Node& stage : items_of(deck, "run"))
    refuse_keys(stage, {"defines"}, "a system that has no GROMACS topology");
}

std::map<u32, u64> restraint_set_hashes(const Topology& topology) {
  std::map<u32, Topology> sets;
  for (const BondedTerm& term : topology.terms) {
    if (term.restraint_set != 0)
      sets[term.restraint_set].terms.emplace_back(term).restraint_set = 0;
  }
  std::map<u32, u64> hashes;
  for (const auto& [set, own] : sets) hashes[set] = own.hash();
  return hashes;
}

void read_reference_positions(System& system, Node& section, const SystemContext& context) {
  Node& given = *section.find("reference");
  const System reference = read_same_atoms(system, section, given, "system.reference", context);
  const std::array<bool, 3>& open = system.boundary.open;
  const bool scales = open == std::array<bool, 3>{} && reference.boundary.open == open;
  if (scales && !are_alike(reference.box, system.box))
    throw LocatedError(given.where, "this structure's box is too unlike that of the system");
  const Mat3 inverse = reciprocal_of(system.box.vectors());
  std::vector<FixedPosition> positions;
  for (std::size_t id = 0; id < system.atoms.size(); ++id) {
    const Atom& atom = reference.atoms[id];
    const Vec3 wanted =
        scales ? reference.coordinates_of(atom.position) : inverse * reference.place_of(atom);
    const Vec3 way = wanted - system.coordinates_of(system.atoms[id].position);
    const auto nearest = [&](std::size_t axis) {
      return open[axis] ? way[axis] : std::remainder(way[axis], 1);
    };
    system.shift(positions.emplace_back(system.atoms[id].position),
                 Vec3{nearest(0), nearest(1), nearest(2)} * system.box.vectors());
  }
  set_restraint_positions(system.extended, positions);
}

}  // namespace lockstep
