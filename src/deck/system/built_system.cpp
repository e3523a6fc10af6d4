// system.lattice and system.random.
#include <fmt/format.h>

#include <algorithm>

#include "core/portable_math.hpp"
#include "deck/system/species.hpp"
#include "deck/system/system_parts.hpp"
#include "model/build/packing.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_basis_sites = 4096;

Mat3 rows_of(const Node& list) {
  return {vector_of(list.children[0]), vector_of(list.children[1]), vector_of(list.children[2])};
}

/// Returns the density in atoms per volume. The counts are those of the species in some sample of
/// the atoms.
double number_density(const Node& density, const std::vector<SpeciesShare>& shares,
                      const std::vector<u64>& species_counts, const Node& section,
                      const SystemContext& context) {
  if (!density.has_unit && !context.units.reduced() && density.number > 0.3) {
    throw LocatedError(
        density.where,
        fmt::format("a bare density is atoms per cubic angstrom, and no matter has "
                    "{0}. Did you mean '{0} g/cm3'? If not, give 'constant' or 'box'",
                    density.text));
  }
  if (!density.has_unit) return density.number;
  if (is_flat(section))
    throw LocatedError(density.where,
                       "in two dimensions a density is atoms per area, with no unit");
  double atoms = 0;
  double mass = 0;
  for (std::size_t i = 0; i < species_counts.size(); ++i) {
    atoms += static_cast<double>(species_counts[i]);
    mass += static_cast<double>(species_counts[i]) * mass_of(shares[i].name, section, context);
  }
  return density.number * atoms / (mass * mass_density_unit);
}

double sites_in(const Lattice& lattice) {
  return std::min(static_cast<double>(lattice.cell.sites.size()) * lattice.cells[0] *
                      lattice.cells[1] * lattice.cells[2],
                  1e15);
}

void add_sites(UnitCell& cell, const Node& list, u32 species) {
  const Box cube = Box::orthogonal({1, 1, 1});
  for (const Node& item : list.children) {
    const Site site = site_at(vector_of(item), species);
    const auto coincides = [&](const Site& other) {
      return norm(cube.separation({site.fraction}, {other.fraction})) < 1e-4;
    };
    if (std::ranges::any_of(cell.sites, coincides))
      throw LocatedError(item.where, "the basis has this site already, in this cell or the next");
    if (cell.sites.size() == most_basis_sites)
      throw LocatedError(item.where, fmt::format("the limit is {} sites", most_basis_sites));
    cell.sites.push_back(site);
  }
}

/// A basis that names its species gives their shares, as numbers of sites.
UnitCell read_cell(const Node& node, std::vector<SpeciesShare>& named) {
  const Node* type = node.find("type");
  const Node* basis = node.find("basis");
  const Node* ratio = node.find("c_over_a");
  if ((type == nullptr) == (basis == nullptr))
    throw LocatedError(node.where, "system.lattice needs either 'type' or 'basis', and not both");
  if (ratio != nullptr && (type == nullptr || type->text != "hcp"))
    throw LocatedError(ratio->key_where, "c_over_a is for the hcp lattice");
  if (type != nullptr) {
    refuse_keys(node, {"vectors"}, "'type'");
    return ratio != nullptr ? UnitCell::named(type->text, ratio->number)
                            : UnitCell::named(type->text);
  }
  const Node* vectors = node.find("vectors");
  UnitCell cell{
      (vectors != nullptr ? Box(rows_of(*vectors)) : Box::orthogonal({1, 1, 1})).vectors(), {}};
  if (basis->kind == Node::Kind::list) {
    add_sites(cell, *basis, 0);
    return cell;
  }
  if (basis->children.empty() || basis->children.size() > most_species)
    throw LocatedError(basis->where, fmt::format("a basis has from 1 to {} species", most_species));
  for (const Node& sites : basis->children) {
    require_plain_name(sites.key, sites.key_where);
    named.push_back({sites.key, static_cast<double>(sites.children.size())});
  }
  // The order of a map's keys must not change the run.
  std::ranges::sort(named, {}, &SpeciesShare::name);
  for (u32 species = 0; species < named.size(); ++species)
    add_sites(cell, (*basis)[named[species].name], species);
  return cell;
}

}  // namespace

Crystal read_crystal(const Node& node, const Node& section, const SystemContext& context) {
  std::vector<SpeciesShare> shares;
  Lattice lattice{.cell = read_cell(node, shares)};
  const Node* cells = node.find("cells");
  if (cells != nullptr) lattice.cells = counts_of(*cells);
  const bool flat = is_flat(section);
  if (const Node* type = node.find("type");
      type != nullptr && flat != (type->text == "sq" || type->text == "hex")) {
    throw LocatedError(type->where, flat ? "the lattices of two dimensions are sq and hex"
                                         : "this lattice needs dimension: 2 in system");
  }
  const bool dealt = shares.empty();
  if (!dealt) refuse_keys(node, {"species"}, "a basis that names its species");
  if (dealt && node.find("species") == nullptr)
    throw LocatedError(node.where, "system.lattice needs 'species'");
  if (dealt) shares = read_shares(node["species"]);
  if (const Node* tilt = node.find("tilt")) lattice.tilt = counts_of(*tilt);
  if (const Node* orient = node.find("orient")) {
    try {
      lattice.cell =
          lattice.cell.oriented(orient->kind == Node::Kind::list
                                    ? rows_of(*orient)
                                    : Mat3{vector_of((*orient)["x"]), vector_of((*orient)["y"]),
                                           vector_of((*orient)["z"])});
    } catch (const InputError& error) {
      throw LocatedError(orient->where, error.what());
    }
  }

  const Node* density = node.find("density");
  if ((density == nullptr) == (node.find("constant") == nullptr))
    throw LocatedError(node.where,
                       "system.lattice needs either 'density' or 'constant', and not both");
  const double sites = cells != nullptr ? sites_in(lattice) : 1e9;
  lattice.constant =
      density == nullptr
          ? node["constant"].number
          : lattice.cell.constant_at(
                number_density(*density, shares, species_counts_of(shares, static_cast<u64>(sites)),
                               section, context),
                flat);
  return {lattice, shares, dealt};
}

System read_lattice(const Node& section, const SystemContext& context) {
  refuse_keys(section, {"format", "frame", "species", "box", "atom_style"}, "'lattice'");
  auto [lattice, shares, dealt] = read_crystal(section["lattice"], section, context);
  lattice.region =
      read_region(section.find("region"), lattice.box(), built_corner(is_flat(section)));
  admit(section, context, lattice.most_atoms(), sites_in(lattice) / lattice.box().volume());
  System system = build_lattice(lattice);
  thin_out(system, section, context.seed);
  if (dealt) deal_species(system, shares, context.seed);
  for (std::size_t species = 0; !dealt && species < shares.size(); ++species)
    system.species.push_back(shares[species].name);
  assign_masses(system, false, section, context);
  return system;
}

System read_packing(const Node& section, const SystemContext& context) {
  refuse_keys(section, {"format", "frame", "species", "atom_style", "vacancies"}, "'random'");
  const Node& node = section["random"];
  const auto atoms = static_cast<u32>(node["atoms"].integer);
  const std::vector<SpeciesShare> shares = read_shares(node["species"]);
  const Node* density = node.find("density");
  const Node* given_box = section.find("box");
  if ((density == nullptr) == (given_box == nullptr))
    throw LocatedError(node.where,
                       "system.random needs either its 'density' or system.box, and not both");
  if (density != nullptr) refuse_keys(section, {"region"}, "a density. Give system.box");
  const bool flat = is_flat(section);
  Mat3 vectors;
  if (density == nullptr) {
    vectors = read_box(*given_box);
  } else {
    const double volume = atoms / number_density(*density, shares, species_counts_of(shares, atoms),
                                                 section, context);
    const double edge = flat ? std::sqrt(volume) : portable::cube_root(volume);
    vectors = Box::orthogonal({edge, edge, edge}).vectors();
  }
  if (flat) vectors[2] = {0, 0, 2 * node["gap"].number};
  const Box box(vectors);
  admit(section, context, atoms, atoms / box.volume());
  System system = pack_at_random(box, read_region(section.find("region"), box, built_corner(flat)),
                                 atoms, node["gap"].number, context.seed, flat);
  deal_species(system, shares, context.seed);
  assign_masses(system, false, section, context);
  return system;
}

}  // namespace lockstep
