// system.parts.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/hash.hpp"
#include "deck/molecules/molecule_parts.hpp"
#include "deck/system/replication.hpp"
#include "deck/system/species.hpp"
#include "deck/system/system_parts.hpp"
#include "model/build/sample.hpp"

namespace lockstep {
namespace {

/// What a part is made of.
struct Material {
  Part part;
  std::vector<SpeciesShare> species;
  std::vector<float>
      masses;          ///< A lattice has one for each species. A file's atoms have their own.
  bool dealt = false;  ///< True if the species are dealt at random.
  std::optional<System> space;  ///< This is the part's own box, with no atoms.
};

Material lattice_material(const Node& node, const Node& section, const SystemContext& context) {
  refuse_keys(node, {"fill", "format", "frame", "atom_style", "species", "replicate"}, "'lattice'");
  const Crystal crystal = read_crystal(node["lattice"], section, context);
  Material material{.species = crystal.shares, .dealt = crystal.dealt};
  Lattice one_cell = crystal.lattice;
  one_cell.cells = {1, 1, 1};
  const Box cell = one_cell.box();
  material.part.cell = cell.vectors();
  for (const Site& site : one_cell.cell.sites)
    material.part.atoms.push_back(
        {.place = cell.wrapped({site.fraction}), .species = site.species});
  for (const SpeciesShare& share : crystal.shares)
    material.masses.push_back(static_cast<float>(mass_of(share.name, section, context)));
  if (node["lattice"].find("cells") != nullptr) material.space = System{crystal.lattice.box()};
  return material;
}

void refuse_topology(const StartingSystem& start, const Node& file, const Node& section,
                     const Node& deck) {
  const Topology& topology = start.draft.topology;
  if (!topology.bonds.empty() || !topology.terms.empty())
    throw LocatedError(file.where, "this file has molecules, which a part cannot have");
  const auto is_given = [&](const std::string& name) {
    return setting_of(section, "charges", name) != nullptr;
  };
  if (topology.charged() && is_molecular(deck) &&
      !std::ranges::all_of(start.system.species, is_given))
    throw LocatedError(file.where,
                       "a part does not keep the charges of its file. Give each of its species "
                       "one in system.charges");
}

/// Reads a part's file as if it were system.file. `periodic` may be null, to leave that to the
/// file.
StartingSystem read_part_file(Node& node, const Node* periodic, const Node& section,
                              SystemContext context, Problems& problems) {
  Node own = node;
  own.key_where = node.where;
  own.remove("region");
  for (const char* key : {"masses", "charges", "dimension", "velocities"}) {
    if (const Node* value = section.find(key)) own.set(key, *value);
  }
  if (periodic != nullptr) own.set("periodic", *periodic);
  context.of_part = true;
  StartingSystem start = read_structure_file(own, context, problems);
  for (const char* key : {"file", "frame"}) {
    if (const Node* value = own.find(key)) node.set(key, *value);
  }
  refuse_topology(start, node["file"], section, *context.deck);
  if (node.find("replicate") != nullptr) start.system = replicated(start.system, copies_of(node));
  return start;
}

Material file_material(Node& node, bool gives_box, const Node& section,
                       const SystemContext& context, Problems& problems) {
  const bool fills = node.find("fill") != nullptr && node["fill"].is_true();
  if (!fills) refuse_keys(node, {"grains"}, "a file that has no fill: true");
  // Unless the file's box matters, its atoms stay as they are written, and are not wrapped.
  const Node open = parse_yaml_at("[false, false, false]", node.where);
  const Node* periodic = fills || node.find("replicate") != nullptr ? nullptr
                         : gives_box                                ? section.find("periodic")
                                                                    : &open;
  const StartingSystem start = read_part_file(node, periodic, section, context, problems);
  const System& system = start.system;
  const auto [x, y, z] = system.boundary.open;
  if (fills && (x || y || (z && !system.boundary.flat)))
    throw LocatedError(node["fill"].where, "only a file that is periodic along all axes can fill");

  Material material{.space = System{system.box}};
  material.space->boundary.open = system.boundary.open;
  material.space->origin.corner = system.origin.corner;
  for (const std::string& name : system.species) material.species.push_back({name});
  Part& part = material.part;
  for (const Atom& atom : system.atoms) {
    part.atoms.push_back({fills ? system.box.wrapped(atom.position) : start.place_of(atom),
                          system.velocity_of(atom), atom.mass, atom.species});
  }
  if (fills) {
    part.cell = system.box.vectors();
    return material;
  }
  for (const PartAtom& atom : part.atoms) part.origin += atom.place;
  part.origin = part.origin / static_cast<double>(part.atoms.size());
  for (PartAtom& atom : part.atoms) atom.place = atom.place - part.origin;
  return material;
}

/// Returns the box and the boundary, which are the deck's or else the first part's.
StartingSystem space_of(const Node& section, const Material& first) {
  const Node* box = section.find("box");
  if (box == nullptr && !first.space)
    throw LocatedError(section["parts"].key_where,
                       "the parts need a box. Give system.box, or give the first lattice 'cells'");
  StartingSystem start{box != nullptr ? System{Box(read_box(*box))} : first.space.value()};
  set_boundary(start, section);
  return start;
}

GrainPlan read_grains(const Node& node, const System& space, u64 seed) {
  GrainPlan plan{static_cast<u32>((node.find("count") != nullptr ? node["count"] : node).integer),
                 node.find("seed") != nullptr ? node["seed"].integer : seed};
  if (const Node* axis = node.find("axis")) plan.axis = axis->text[0] - 'x';
  if (space.boundary.flat && plan.axis.value_or(2) != 2)
    throw LocatedError(node.where, "in two dimensions the grains' axis is z");
  if (space.boundary.flat) plan.axis = 2;
  if (!plan.axis) return plan;
  const Vec3 vector = space.box.vectors()[*plan.axis];
  if (std::abs(vector[*plan.axis]) < (1 - 1e-12) * norm(vector))
    throw LocatedError(node.where, "columns need a box whose vector lies along their axis");
  return plan;
}

void place_part(Part& part, const Node& node, const System& space, u64 seed) {
  if (const Node* region = node.find("region"))
    part.region = read_region(region, space.box, space.origin.corner);
  if (const Node* grains = node.find("grains")) {
    refuse_keys(node, {"rotate", "center", "shift"}, "'grains'");
    part.grains = read_grains(*grains, space, seed);
  }
  if (const Node* rotate = node.find("rotate")) {
    const Vec3 axis = direction_of((*rotate)["axis"]);
    if (space.boundary.flat && (axis.x != 0 || axis.y != 0))
      throw LocatedError(rotate->where, "in two dimensions a part turns only about z");
    part.rotation = rotation_about(axis, (*rotate)["angle"].number);
  }
  if (const Node* centre = node.find("center")) part.origin = vector_of(*centre);
  if (const Node* shift = node.find("shift")) part.origin += vector_of(*shift);
}

/// The first part draws as a system of one lattice does, and each other part has a seed of its own.
u64 seed_of_part(u64 seed, u64 index) {
  return index == 0 ? seed : hash_words(std::array{seed, index});
}

std::vector<Material> read_materials(Node& section, const SystemContext& context,
                                     Problems& problems) {
  std::vector<Material> materials;
  std::set<std::string> names;
  for (Node& node : section.find("parts")->children) {
    const Node* lattice = node.find("lattice");
    if ((lattice == nullptr) == (node.find("file") == nullptr))
      throw LocatedError(node.where, "a part needs either 'lattice' or 'file', and not both");
    if (const Node* name = node.find("name"); name != nullptr && !names.insert(name->text).second)
      throw LocatedError(name->where, "an earlier part has this name");
    const bool gives_box = materials.empty() && section.find("box") == nullptr;
    if (lattice != nullptr && !gives_box)
      refuse_keys(*lattice, {"cells"},
                  "a part that does not give the box. Its lattice fills its 'region'");
    materials.push_back(located(node.where, [&] {
      return lattice != nullptr ? lattice_material(node, section, context)
                                : file_material(node, gives_box, section, context, problems);
    }));
  }
  return materials;
}

/// Applies system.region and system.vacancies.
void cut_sample(StartingSystem& start, const Node& section, u64 seed) {
  System& system = start.system;
  const auto keep = [&](const auto& stays) {
    std::size_t kept = 0;
    for (std::size_t id = 0; id < system.atoms.size(); ++id) {
      if (!stays(id)) continue;
      system.atoms[kept] = system.atoms[id];
      start.part_of[kept++] = start.part_of[id];
    }
    system.atoms.resize(kept);
    start.part_of.resize(kept);
  };
  const Region region = read_region(section.find("region"), system.box, system.origin.corner);
  keep([&](std::size_t id) { return region.contains(start.place_of(system.atoms[id])); });
  const std::vector<u32> vacant =
      choose_vacancies(system.atoms.size(), vacancies_among(system.atoms.size(), section), seed);
  keep([&](std::size_t id) { return vacant[id] == 0; });
}

/// Gives the atoms the species of the whole system, which are in alphabetical order.
void merge_species(StartingSystem& start, const std::vector<Material>& materials, u64 seed) {
  System& system = start.system;
  std::set<std::string> names;
  for (const Material& material : materials) {
    for (const SpeciesShare& share : material.species) names.insert(share.name);
  }
  for (const std::string& name : names) species_number(system.species, name);
  for (u32 index = 0; index < materials.size(); ++index) {
    const Material& material = materials[index];
    const auto [first, past] = std::equal_range(start.part_of.begin(), start.part_of.end(), index);
    const std::span<Atom> atoms(system.atoms.begin() + (first - start.part_of.begin()),
                                static_cast<std::size_t>(past - first));
    const std::vector<u32> dealt =
        material.dealt ? dealt_shares(material.species, atoms.size(), seed_of_part(seed, index))
                       : std::vector<u32>();
    for (std::size_t n = 0; n < atoms.size(); ++n) {
      const u32 own = material.dealt ? dealt[n] : atoms[n].species;
      if (!material.masses.empty()) atoms[n].mass = material.masses[own];
      atoms[n].species = species_number(system.species, material.species[own].name);
    }
  }
}

}  // namespace

StartingSystem read_parts(Node& section, const SystemContext& context, Problems& problems) {
  refuse_keys(section, {"format", "frame", "species", "atom_style"},
              "'parts'. Give it to the part");
  std::vector<Material> materials = read_materials(section, context, problems);
  const std::vector<Node>& nodes = section["parts"].children;
  StartingSystem start = space_of(section, materials.front());
  System& system = start.system;
  std::vector<Part> parts;
  double most = 0;
  for (Material& material : materials) {
    const Node& node = nodes[parts.size()];
    place_part(material.part, node, system, seed_of_part(context.seed, parts.size()));
    const Part& part = parts.emplace_back(std::move(material.part));
    const double atoms = part.most_atoms(system);
    if (part.grains && part.grains->count > atoms)
      throw LocatedError(node["grains"].where, "there would be more grains than atoms");
    most += atoms;
  }
  admit(section, context, most, most / system.box.volume());
  require_room_for_atoms(most);

  const Node* gap = section.find("gap");
  Sample sample =
      build_sample(system, parts, gap != nullptr ? std::optional(gap->number) : std::nullopt);
  for (u32 index = 0; index < parts.size(); ++index) {
    if (!std::ranges::binary_search(sample.part_of, index))
      throw LocatedError(
          nodes[index].where,
          "no atom of this part is left. Its region is empty, or later parts replace it");
  }
  for (const Seam& seam : sample.seams) {
    problems.warn(
        nodes[seam.part].where,
        fmt::format("this crystal does not repeat with the box's vector {}, so it has a "
                    "fault at those faces. Make that vector a whole number of its periods",
                    "abc"[seam.axis]));
  }
  system.atoms = std::move(sample.atoms);
  start.part_of = std::move(sample.part_of);
  cut_sample(start, section, context.seed);
  merge_species(start, materials, context.seed);
  assign_masses(system, true, section, context);
  return start;
}

}  // namespace lockstep
