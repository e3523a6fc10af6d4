#include "io/deck/schema.hpp"

#include "io/deck/molecule_parts.hpp"
#include "io/deck/protocol_schema.hpp"
#include "io/deck/rules.hpp"
#include "io/lammps_data.hpp"

namespace lockstep {
namespace {

using namespace rules;

Rule coordinate() { return positive(Dimension::length, -1e8, 1e8); }
Rule density() { return positive(Dimension::density, 1e-18); }
Rule shares() { return either(text(), dictionary(or_zero(positive(Dimension::none, 1e-12, 1)))); }

Rule lattice() {
  const Rule numbers = triple(positive(Dimension::none, -1e3, 1e3));
  const Rule sites = list(numbers, 1, 4096);
  const Rule direction = triple(integer(-100, 100));
  return table({{"type", choice({"sc", "bcc", "fcc", "hcp", "diamond", "sq", "hex"})},
                {"basis", either(sites, dictionary(sites))},
                {"vectors", triple(numbers)},
                {"density", density()},
                {"constant", length()},
                {"cells", triple(integer(1, 1e6)), required},
                {"orient", either(table({{"x", direction, required},
                                         {"y", direction, required},
                                         {"z", direction, required}}),
                                  triple(direction))},
                {"tilt", triple(integer(0, 1e6))},
                {"c_over_a", positive(Dimension::none, 1e-3, 1e3)},
                {"species", shares()}});
}

Rule region() {
  const Key axis = {"axis", choice({"x", "y", "z"}), required};
  const Key radius = {"radius", length(), required};
  const Key centre = {"center", triple(coordinate())};
  const Rule bounds = list(coordinate(), 2, 2);
  return table({{"sphere", table({radius, centre})},
                {"cylinder", table({axis, radius, centre})},
                {"slab", table({axis, {"thickness", length(), required}, centre})},
                {"block", table({{"x", bounds}, {"y", bounds}, {"z", bounds}})},
                {"outside", boolean()}});
}

Rule system() {
  Rule rule =
      table({{"lattice", lattice()},
             {"random", table({{"atoms", integer(1, most_atoms), required},
                               {"species", shares(), required},
                               {"gap", length(), required},
                               {"density", density()}})},
             {"file", text()},
             {"format", choice({"xyz", "extxyz", "h5", "lammps", "pdb", "gro", "amber"})},
             {"frame", integer(0, 1e12)},
             {"atom_style", choice(lammps_atom_styles())},
             {"species", list(text(), 1, most_species)},
             {"box", triple(either(length(), triple(coordinate())))},
             {"periodic", triple(boolean())},
             {"dimension", choice({"2", "3"})},
             {"region", region()},
             {"vacancies", or_zero(positive(Dimension::none, 1e-12, most_atoms))},
             {"replicate", triple(integer(1, 1e6))},
             {"masses", dictionary(positive(Dimension::mass, lightest_mass, heaviest_mass))},
             {"velocities", velocities_rule()}});
  for (const Key& key : molecule_keys()) rule.keys.push_back(key);
  return rule;
}

Rule group() {
  const Rule names = either(text(), list(text(), 1, 1e6));
  return table({{"species", names},
                {"ids", names},
                {"names", names},
                {"residues", names},
                {"index", table({{"file", text(), required}, {"group", text(), required}})},
                {"region", region()},
                {"except", names}});
}

Rule performance() {
  return table({{"neighbor_list", boolean()},
                {"tune", boolean()},
                {"tile_atoms", integer(0, 4096)},
                {"skin", or_zero(positive(Dimension::length, 1e-9, 1e8))},
                {"threads_per_atom", choice({"1", "2", "4", "8", "16", "32"})},
                {"group_size", choice({"32", "64", "128", "256", "512", "1024"})},
                {"cells_per_radius", integer(1, 4)}});
}

Rule grid() { return dictionary(list({.type = Type::anything}, 1, most_runs)); }

}  // namespace

const Rule& deck_rule() {
  static const Rule deck = table(
      {{"units", choice({"lj", "metal", "real"}), required},
       {"seed", integer(0, 0x1p64), "1"},
       {"system", system(), required},
       {"forces", list(force_rule(), 1, 16), required},
       {"constraints", either(choice({"none", "water", "h-bonds"}), list(text(), 0, 1e5))},
       {"groups", dictionary(group())},
       {"walls", list(wall_rule(), 0, 6)},
       {"run", list(stage_rule(), 0, 1e5)},
       {"output", output_rule(false), "{}"},
       {"performance", performance()},
       {"sweep", either(grid(), list(grid(), 1, most_runs))},
       {"replicas", integer(1, most_runs)},
       {"exchange",
        table({{"every", integer(1, most_steps), required}, {"stages", list(text(), 1, 1e5)}})}});
  return deck;
}

}  // namespace lockstep
