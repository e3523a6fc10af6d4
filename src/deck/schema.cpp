#include "deck/schema.hpp"

#include <algorithm>

#include "deck/free_energy/alchemy_section.hpp"
#include "deck/free_energy/variables_section.hpp"
#include "deck/schema_parts.hpp"
#include "deck/system/structure_formats.hpp"
#include "forces/force_types.hpp"
#include "formats/structure/lammps_data.hpp"
#include "schema/rules.hpp"

namespace lockstep {
namespace {

using namespace rules;

Rule coordinate() { return positive(Dimension::length, -1e8, 1e8); }
Rule density() { return positive(Dimension::density, 1e-18); }
Rule direction() {
  return either(choice({"x", "y", "z"}), by_axis(positive(Dimension::none, -1e8, 1e8), "0"));
}
Rule shares() { return either(text(), dictionary(or_zero(positive(Dimension::none, 1e-12, 1)))); }

Rule lattice() {
  const Rule numbers = triple(positive(Dimension::none, -1e3, 1e3));
  const Rule sites = list(numbers, 1, 4096);
  const Rule direction = triple(integer(-100, 100));
  const char* along = "The crystal's direction along this axis";
  return table(
      {{"type", choice({"sc", "bcc", "fcc", "hcp", "diamond", "sq", "hex"}),
        "The kind of lattice. `hcp` uses an orthorhombic cell of four atoms. `sq` and `hex` are "
        "two-dimensional, and `hex` uses a rectangular cell of two atoms"},
       {"basis", either(sites, dictionary(sites)),
        "In place of `type`: sites in fractions of the cell, as a list or by species: "
        "`{Cs: [[0, 0, 0]], Cl: [[0.5, 0.5, 0.5]]}`"},
       {"vectors", triple(numbers),
        "The three cell vectors of a `basis`, in units of the lattice constant. Default: a cube"},
       {"density", density(), "Atoms per volume, or a mass density such as `8.9 g/cm3`"},
       {"constant", length(), "The lattice constant, in place of `density`"},
       {"cells", by_axis(integer(1, 1e6), "1"), "The number of cells along each axis", required},
       {"orient",
        either(table({{"x", direction, along, required},
                      {"y", direction, along, required},
                      {"z", direction, along, required}}),
               triple(direction)),
        "The crystal directions that lie along x, y and z, as in `{x: [1, -1, 0], y: [1, 1, -2], "
        "z: [1, 1, 1]}` or as three rows. The indices refer to the cell's vectors. The directions "
        "must be perpendicular and right-handed. `cells` then counts the crystal's shortest period "
        "along each direction, such as a/√2 for fcc along [110]"},
       {"tilt", triple(integer(0, 1e6)),
        "The tilts `[xy, xz, yz]` of the box, in whole cells. They give the same crystal in a "
        "triclinic box"},
       {"c_over_a", positive(Dimension::none, 1e-3, 1e3),
        "The ratio c/a of `hcp`. Default: √(8/3)"},
       {"species", shares(),
        "A name, or fractions such as `{A: 0.8, B: 0.2}`. The fractions are met to the nearest "
        "atom, and the seed decides which site gets which species"}});
}

Rule random_packing() {
  return table({{"atoms", integer(1, most_atoms), "The number of atoms", required},
                {"species", shares(), "A name, or fractions", required},
                {"gap", length(),
                 "The least distance between two atoms. Atoms are inserted one by one, which "
                 "cannot exceed about 0.6 atoms per `gap` cubed",
                 required},
                {"density", density(),
                 "The density, which makes the box a cube. Without it `system.box` is needed, and "
                 "`region` may confine the atoms"}});
}

/// Unions and intersections may nest so deep.
Rule region(int depth = 2) {
  const Key axis = {"axis", choice({"x", "y", "z"}),
                    "The axis of a cylinder, or the normal of a slab", required};
  const Key radius = {"radius", length(), "The radius. Atoms on the surface count as inside",
                      required};
  const Key centre = {"center", by_axis(coordinate(), "0"), "Default: the box's middle"};
  const Key thickness = {
      "thickness", length(),
      "The thickness. Atoms on the lower face count as inside, and those on the upper face do not",
      required};
  const Rule bounds = list(coordinate(), 2, 2);
  const char* range = "`[low, high]`, which may reach beyond the box. Default: all";
  const char* shape = "Give one of these shapes";
  const Key normal = {"normal", direction(),
                      "It points from the plane through `center` into the region. Atoms on the "
                      "plane count as inside",
                      required};
  Rule rule = table(
      {{"sphere", table({radius, centre}), shape},
       {"cylinder", table({axis, radius, centre}), shape},
       {"slab", table({axis, thickness, centre}), shape},
       {"block", table({{"x", bounds, range}, {"y", bounds, range}, {"z", bounds, range}}), shape},
       {"half_space", table({normal, centre}), shape},
       {"outside", boolean(), "`true` selects everything outside the shape"}});
  if (depth == 0) return rule;
  const Rule others = list(region(depth - 1), 1, 1000);
  rule.keys.push_back(
      {"union", others, "In place of a shape: all that is in any of these regions"});
  rule.keys.push_back(
      {"intersection", others, "In place of a shape: all that is in each of these regions"});
  return rule;
}

Rule starting_velocities() {
  const Rule motion = table({{"velocity", by_axis(positive(Dimension::velocity, -1e9, 1e9), "0"),
                              "The velocity of the group's centre of mass"},
                             {"energy", positive(Dimension::energy, 1e-9, 1e12),
                              "In place of `velocity`: the kinetic energy of the group's centre of "
                              "mass, such as `10 keV`"},
                             {"direction", direction(),
                              "The direction that goes with `energy`, along the axes x, y and z"}});
  return table({{"temperature", velocities_rule().keys.front().rule,
                 "Draws random velocities with no total momentum, and scales them to exactly this "
                 "temperature"},
                {"groups", dictionary(motion),
                 "Then sets these groups moving. Their atoms keep their motion about the group's "
                 "centre of mass"}});
}

Rule grains() {
  return table({{"count", integer(1, 1e4), "The number of grains in the whole box", required},
                {"axis", choice({"x", "y", "z"}),
                 "Makes the grains columns along this axis, which are turned only about it"},
                {"seed", integer(0, 0x1p64),
                 "The seed of the grains' centres and orientations. Default: the deck's"}});
}

/// `whole` is the rule of `system`, with which a part shares the keys of a file.
Rule part(const Rule& whole) {
  Rule crystal = lattice();
  std::erase_if(crystal.keys, [](const Key& key) { return key.name == "tilt"; });
  *std::ranges::find(crystal.keys, "cells", &Key::name) = {
      "cells", by_axis(integer(1, 1e6), "1"),
      "For the first part, in place of `system.box`: the number of cells along each axis of the "
      "box"};
  const Rule point = by_axis(coordinate(), "0");
  Rule rule = table(
      {{"name", text(), "The name by which a group can choose this part"},
       {"lattice", crystal, "A crystal that fills the part's region of the box"},
       {"file", text(), "In place of `lattice`: a structure, in any format of `system.file`"},
       {"fill", boolean(),
        "`true` repeats the file's cell, so that it fills the region as a lattice does"},
       {"region", region(), "The part is cut to this region, and replaces all earlier atoms in it"},
       {"grains", either(integer(1, 1e4), grains()),
        "Makes the crystal a Voronoi polycrystal, with so many grains"},
       {"rotate",
        table({{"axis", direction(), "The axis of the rotation", "z"},
               {"angle", positive(Dimension::angle, -6.2832, 6.2832),
                "The angle, anticlockwise as seen from the tip of the axis", required}}),
        "Turns a crystal about its origin, or a file's atoms about their mean position"},
       {"center", point,
        "Where that point is put. Default: a crystal's origin is at zero, and a file's atoms stay "
        "where they are"},
       {"shift", point, "Then moves the atoms by this vector. The region does not move"}});
  for (const char* name : {"format", "frame", "atom_style", "species", "replicate"})
    rule.keys.push_back(*std::ranges::find(whole.keys, name, &Key::name));
  return rule;
}

Rule system() {
  Rule rule = table(
      {{"lattice", lattice(), "Builds a crystal"},
       {"random", random_packing(), "Places atoms at random"},
       {"file", text(), list_structure_formats(&StructureFormat::title)},
       {"format", choice(structure_format_names()),
        "The format of `file`, if its name does not show that. `data.*`, `*.data` and `*.lmp` are "
        "LAMMPS data"},
       {"frame", integer(0, 1e12), "Which frame of the file, from 0. Default: the last"},
       {"atom_style", choice(lammps_atom_styles()),
        "The atom style of a LAMMPS data file whose columns would fit two styles"},
       {"species", list(text(), 1, most_species),
        "Names for a file's species `1`, `2`, ..., in order"},
       {"box", by_axis(either(length(), triple(coordinate())), "1"),
        "Three edges or three vectors, for `random`, for `parts` or for a file that has no box"},
       {"periodic", by_axis(boolean(), "true"),
        "Whether each axis is periodic. `false` makes it open. Default: the file's `pbc`, else "
        "periodic"},
       {"dimension", choice({"2", "3"}),
        "With 2, the atoms move in the xy plane, and lists for the three axes may leave out z"},
       {"region", region(), "The part of the box to keep atoms in"},
       {"vacancies", or_zero(positive(Dimension::none, 1e-12, most_atoms)),
        "The atoms to remove at random, as a fraction below 1 or as a number. The seed chooses "
        "them"},
       {"replicate", by_axis(integer(1, 1e6), "1"), "Copies of the box along each vector"},
       {"masses", dictionary(positive(Dimension::mass, lightest_mass, heaviest_mass)),
        "The mass of each species. Default: the file's; else 1 in `lj` units, or that of the "
        "element with this symbol"},
       {"velocities", starting_velocities(),
        "The starting velocities. Default: the file's velocities, else zero"}});
  rule.keys.push_back({"parts", list(part(rule), 1, 1000),
                       "Builds a [sample](samples.md) of crystals and files, one after another"});
  rule.keys.push_back({"gap", or_zero(length()),
                       "Where `parts` or grains meet, one of any two atoms that are nearer than "
                       "this is removed. Default: 0.7 of the shortest distance within a part"});
  for (const Key& key : molecule_keys()) rule.keys.push_back(key);
  return rule;
}

Rule group() {
  const Rule names = either(text(), list(text(), 1, 1e6));
  return table({{"select", text(), "A [selection](selections.md), such as `protein and name CA`"},
                {"species", names, "The atoms of these species"},
                {"ids", names,
                 "Atom ids and ranges, as in `[1-100, 250]`. Atoms from a LAMMPS data file keep "
                 "that file's ids, here and in messages. Otherwise ids count from 1"},
                {"names", names, "The atoms with these names"},
                {"residues", names, "Names, numbers or ranges of residues, as in `[GLY, 1-40]`"},
                {"index",
                 table({{"file", text(), "A GROMACS index file", required},
                        {"group", text(), "The name of one of its groups", required}}),
                 "The atoms of a GROMACS group"},
                {"region", region(), "The atoms that are in this region at the start"},
                {"part", names, "The atoms of the items of `system.parts` that have these names"},
                {"except", names, "Groups whose atoms are left out"},
                {"nearest", either(choice({"center"}), by_axis(coordinate(), "0")),
                 "Of the atoms that meet the other conditions, only the one nearest to this point, "
                 "or to the box's middle"}});
}

Rule performance() {
  return table(
      {{"neighbor_list", boolean(), "`false` computes all pairs, as a check"},
       {"tune", boolean(), "`false` turns the tuner off, so the run keeps its initial settings"},
       {"skin", or_zero(positive(Dimension::length, 1e-9, 1e8)),
        "How far beyond the cutoff the neighbour list reaches. It shrinks to fit the box"},
       {"tile_atoms", integer(0, 4096),
        "On a GPU: the atoms of a tile, or 0 for a list with no tiles"},
       {"triples", boolean(),
        "On a GPU: `false` lists the atoms of charged molecules one by one, and not in threes"},
       {"threads_per_atom", choice({"1", "2", "4", "8", "16", "32"}),
        "On a GPU: the number of threads that share an atom's pairs"},
       {"group_size", choice({"32", "64", "128", "256", "512", "1024"}),
        "On a GPU: the number of threads in a work-group, up to the device's limit"},
       {"cells_per_radius", integer(1, 4),
        "On a GPU: the number of cells per list radius in the neighbour search, from 1 to 4"}});
}

Rule grid() { return dictionary(list({.type = Type::anything}, 1, most_runs)); }

Rule exchange() {
  return table(
      {{"every", integer(1, most_steps), "The number of steps between attempts to swap replicas",
        required},
       {"stages", list(text(), 1, 1e5),
        "The stages in which replicas are exchanged. Default: all stages whose "
        "temperature is set by the swept key. For windows and biases, it is all stages that can"}});
}

}  // namespace

Rule zone_rule() {
  Rule rule = region();
  std::erase_if(rule.keys, [](const Key& key) {
    return key.name == "half_space" || key.name == "union" || key.name == "intersection";
  });
  for (Key& shape : rule.keys) {
    for (Key& key : shape.rule.keys) {
      if (key.name == "center")
        key = {key.name, key.rule, "In the coordinates of the starting structure", required};
    }
  }
  return rule;
}

const Rule& deck_rule() {
  static const Rule deck = table(
      {{"units", choice({"lj", "metal", "real"}),
        "The unit system of all output, and of numbers that are given without a unit", required},
       {"seed", integer(0, 0x1p64), "The seed of all random numbers, from 0 to 2⁶⁴ − 1", "1"},
       {"system", system(), "The atoms and their box", required},
       {"forces", list(force_rule(), 1, 16), "Up to 16 entries, which add up", required},
       {"constraints",
        either(choice({"none", "water", "h-bonds", "all-bonds"}), list(text(), 0, 1e5)),
        "The bonds and angles that are held rigid. By default, water from an Amber file or from "
        "`system.water` is rigid, and a GROMACS topology decides for itself. A LAMMPS data file "
        "with water needs this key"},
       {"groups", dictionary(either(group(), text())),
        "Up to 31 named sets of atoms. Each is a [selection](selections.md), or a map of "
        "conditions that its atoms must all meet"},
       {"walls", list(wall_rule(), 0, 6),
        "Up to 6 flat walls or pairs of walls, across open axes. They act in every stage"},
       {"alchemy", alchemy_rule(), "A change between two states, in windows that run side by side"},
       {"variables", variables_rule(),
        "Up to 64 named collective variables. Each is a column of `thermo.csv`, and stages can "
        "bias it"},
       {"output", output_rule(false), "What is written, and how often", "{}"},
       {"run", list(stage_rule(), 0, 1e5), "The stages, in order"},
       {"performance", performance(),
        "Settings that affect speed, and never a result. The tuner chooses those that are left "
        "out"},
       {"sweep", either(grid(), list(grid(), 1, most_runs)),
        "Paths of keys, as for `--set`, each with a list of values. There is a run for every "
        "combination"},
       {"replicas", integer(1, most_runs),
        "Each run is done so many times, with the seeds `seed`, `seed + 1`, and so on"},
       {"exchange", exchange(),
        "Replica exchange between the temperatures or the biases of a sweep, or between the "
        "windows of `alchemy`"}});
  return deck;
}

}  // namespace lockstep
