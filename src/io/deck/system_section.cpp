#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/deck/sections.hpp"
#include "io/extended_xyz.hpp"
#include "io/stored_structure.hpp"
#include "io/text.hpp"
#include "model/elements.hpp"
#include "model/lattice.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

void require_plain_name(const std::string& name, const Location& where) {
  if (split(name).size() != 1 || name != trimmed(name) || name == "default") {
    throw LocatedError(
        where,
        fmt::format("'{}' cannot name a species: a name is one word, and not 'default'", name));
  }
}

/// From the deck or, failing that, from the name.
double mass_of(const std::string& species, const Node& section, const UnitSystem& units) {
  const Node* masses = section.find("masses");
  if (const Node* given = masses != nullptr ? masses->find(species) : nullptr) return given->number;
  if (units.reduced()) return 1;
  if (const std::optional<double> mass = element_mass(species)) return *mass;
  throw LocatedError(masses != nullptr ? masses->key_where : section.key_where,
                     fmt::format("'{0}' is not the symbol of an element, so it needs a mass: add "
                                 "masses: {{{0}: ...}} to system",
                                 species));
}

/// Atoms keep their file's masses, unless the deck gives one.
void assign_masses(System& system, bool file_has_masses, const Node& section,
                   const UnitSystem& units) {
  std::vector<std::optional<double>> masses(system.species.size());
  if (const Node* given = section.find("masses")) {
    for (const Node& mass : given->children)
      masses[species_index(system.species, mass.key, mass.key_where)] = mass.number;
  }
  for (std::size_t i = 0; !file_has_masses && i < masses.size(); ++i)
    masses[i] = mass_of(system.species[i], section, units);
  for (Atom& atom : system.atoms)
    atom.mass = static_cast<float>(masses[atom.species].value_or(atom.mass));
}

std::vector<SpeciesShare> read_shares(const Node& species) {
  if (species.kind == Node::Kind::scalar) {
    require_plain_name(species.text, species.where);
    return {{species.text, 1}};
  }
  if (species.children.size() > most_species)
    throw LocatedError(species.where, fmt::format("the limit is {} species", most_species));
  std::vector<SpeciesShare> shares;
  double sum = 0;
  for (const Node& share : species.children) {
    require_plain_name(share.key, share.key_where);
    shares.push_back({share.key, share.number});
    sum += share.number;
  }
  if (std::abs(sum - 1) > 1.5e-3)
    throw LocatedError(species.where, fmt::format("the fractions add up to {:g}, not to 1", sum));
  // The order of a map's keys must not change the run.
  std::ranges::sort(shares, {}, &SpeciesShare::name);
  return shares;
}

double copies_of(const Node& section) {
  const Node* copies = section.find("replicate");
  const std::array counts = copies != nullptr ? counts_of(*copies) : std::array{1u, 1u, 1u};
  return 1.0 * counts[0] * counts[1] * counts[2];
}

System read_lattice(const Node& section, const SystemContext& context) {
  const UnitSystem& units = context.units;
  for (const char* key : {"format", "frame", "species", "box"}) {
    if (const Node* stray = section.find(key))
      throw LocatedError(stray->key_where,
                         fmt::format("system.{} goes with 'file', not with 'lattice'", key));
  }
  const Node& node = section["lattice"];
  Lattice lattice{.type = node["type"].text,
                  .cells = counts_of(node["cells"]),
                  .species = read_shares(node["species"])};
  if (const Node* tilt = node.find("tilt")) lattice.tilt = counts_of(*tilt);
  if (const Node* ratio = node.find("c_over_a")) {
    if (lattice.type != "hcp")
      throw LocatedError(ratio->key_where, "c_over_a is for the hcp lattice");
    lattice.c_over_a = ratio->number;
  }

  const Node* density = node.find("density");
  if ((density == nullptr) == (node.find("constant") == nullptr)) {
    throw LocatedError(node.where,
                       "system.lattice needs either 'density' or 'constant', and not both");
  }
  if (density == nullptr) {
    lattice.constant = node["constant"].number;
  } else if (density->has_unit) {
    const std::vector<u64> census = lattice.census();
    double atoms = 0;
    double mass = 0;
    for (std::size_t i = 0; i < census.size(); ++i) {
      atoms += static_cast<double>(census[i]);
      mass += static_cast<double>(census[i]) * mass_of(lattice.species[i].name, section, units);
    }
    lattice.constant = lattice.constant_at(density->number * atoms / (mass * mass_density_unit));
  } else if (!units.reduced() && density->number > 0.3) {
    throw LocatedError(density->where,
                       fmt::format("a bare density is atoms per cubic angstrom, and no matter has "
                                   "{0}. Did you mean '{0} g/cm3'? If not, give 'constant'",
                                   density->text));
  } else {
    lattice.constant = lattice.constant_at(density->number);
  }
  const std::vector<u64> census = lattice.census();
  context.admit(copies_of(section) * std::accumulate(census.begin(), census.end(), 0.0),
                std::pow(lattice.constant_at(1) / lattice.constant, 3));
  System system = build_lattice(lattice, context.seed);
  assign_masses(system, false, section, units);
  return system;
}

Mat3 read_box(const Node& node) {
  Mat3 vectors;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Node& row = node.children[axis];
    if (row.kind != node.children[0].kind)
      throw LocatedError(row.where, "system.box is three edges or three vectors, not some of each");
    const auto at = [&](std::size_t i) {
      return row.kind == Node::Kind::list ? row.children[i].number : i == axis ? row.number : 0;
    };
    vectors[axis] = {at(0), at(1), at(2)};
  }
  return vectors;
}

void name_numbered_species(std::vector<std::string>& species, const Node& names) {
  for (const Node& name : names.children) {
    require_plain_name(name.text, name.where);
    if (std::ranges::count(names.children, name.text, &Node::text) > 1)
      throw LocatedError(name.where, fmt::format("'{}' is listed twice", name.text));
  }
  for (std::string& name : species) {
    const double number = parse_number(name).value_or(0);
    if (number < 1 || number != std::floor(number) ||
        number > static_cast<double>(names.children.size())) {
      throw LocatedError(
          names.where, fmt::format("system.species names the types 1 to {}, but the file has '{}'",
                                   names.children.size(), name));
    }
    name = names.children[static_cast<std::size_t>(number) - 1].text;
  }
}

std::string extension_of(const fs::path& path) {
  return lowercase((path.extension() == ".gz" ? path.stem() : path).extension().string());
}

StartingSystem read_stored(Node& section, const fs::path& path, const UnitSystem& units,
                           Problems& problems) {
  const Location where = section["file"].where;
  if (const Node* box = section.find("box"))
    throw LocatedError(box->key_where, "the file has a box, so system.box must be left out");
  const Node* frame = section.find("frame");
  StoredStructure stored = read_stored_structure(
      path, frame != nullptr ? std::optional(frame->integer) : std::nullopt, units);
  const u64 hash = state_hash(stored.system, stored.step, 0);
  if (stored.frame && frame == nullptr)
    section.set("frame", parse_yaml_at(std::to_string(*stored.frame), where)).integer =
        *stored.frame;
  if (!stored.has_velocities && section.find("velocities") == nullptr) {
    problems.warn(where,
                  "this trajectory has no velocities, so the atoms start at rest. Add velocities "
                  "to system, or start from checkpoint.h5");
  }
  if (const Node* names = section.find("species"))
    name_numbered_species(stored.system.species, *names);
  assign_masses(stored.system, true, section, units);
  return {std::move(stored.system), hash};
}

System read_xyz(const Node& section, const fs::path& path, const UnitSystem& units,
                Problems& problems) {
  const Node& file = section["file"];
  const std::string extension = extension_of(path);
  if (section.find("format") == nullptr && extension != ".xyz" && extension != ".extxyz") {
    throw LocatedError(file.where,
                       "this version reads extended XYZ, and its own trajectories and checkpoints. "
                       "If the file is one of those, add format: xyz or format: h5");
  }

  XyzRequest request{.assume_periodic = section.find("periodic") != nullptr};
  if (const Node* frame = section.find("frame")) request.frame = frame->integer;
  if (const Node* box = section.find("box")) request.box = read_box(*box);
  XyzStructure structure = read_extended_xyz(path, request);
  for (const std::string& warning : structure.warnings) problems.warn(file.where, warning);
  System& system = structure.system;
  if (const Node* names = section.find("species")) name_numbered_species(system.species, *names);
  assign_masses(system, structure.has_masses, section, units);
  if (!structure.apply_momenta(units) && section.find("velocities") == nullptr) {
    problems.warn(file.where,
                  "the file's momenta are for other masses than this run has. The atoms keep their "
                  "velocities, so their temperature changes");
  }
  return std::move(system);
}

StartingSystem read_file(Node& section, const SystemContext& context, Problems& problems) {
  const fs::path path = context.folder / section["file"].text;
  if (std::error_code error; !fs::exists(path, error)) {
    throw LocatedError(
        section["file"].where,
        fmt::format("there is no file '{}'. Paths are relative to the deck", path.string()));
  }
  StartingSystem start = is_stored_structure(section)
                             ? read_stored(section, path, context.units, problems)
                             : StartingSystem{read_xyz(section, path, context.units, problems)};
  section.find("file")->text = fs::weakly_canonical(path).string();
  const auto atoms = static_cast<double>(start.system.atoms.size());
  context.admit(copies_of(section) * atoms, atoms / start.system.box.volume());
  return start;
}

}  // namespace

std::array<u32, 3> counts_of(const Node& list) {
  const auto at = [&list](std::size_t axis) {
    return static_cast<u32>(list.children[axis].integer);
  };
  return {at(0), at(1), at(2)};
}

u32 species_index(const std::vector<std::string>& species, std::string_view name,
                  const Location& where) {
  const auto found = std::ranges::find(species, name);
  if (found != species.end()) return static_cast<u32>(found - species.begin());
  throw LocatedError(where, fmt::format("the system has no species '{}'. It has: {}", name,
                                        fmt::join(species, ", ")));
}

bool is_stored_structure(const Node& system) {
  if (system.find("file") == nullptr) return false;
  if (const Node* format = system.find("format")) return format->text == "h5";
  const std::string extension = extension_of(system["file"].text);
  return extension == ".h5" || extension == ".h5md" || extension == ".hdf5";
}

StartingSystem read_system(Node& section, const SystemContext& context, Problems& problems) {
  if ((section.find("lattice") == nullptr) == (section.find("file") == nullptr)) {
    throw LocatedError(section.key_where, "system needs either 'lattice' or 'file', and not both");
  }
  const Node* periodic = section.find("periodic");
  if (periodic != nullptr && std::ranges::any_of(periodic->children, &Node::is_false)) {
    throw LocatedError(periodic->where,
                       "directions that are not periodic are not available in this version");
  }
  StartingSystem start = section.find("file") != nullptr
                             ? read_file(section, context, problems)
                             : StartingSystem{read_lattice(section, context)};
  if (const Node* copies = section.find("replicate"))
    start.system = replicated(start.system, counts_of(*copies));
  return start;
}

}  // namespace lockstep
