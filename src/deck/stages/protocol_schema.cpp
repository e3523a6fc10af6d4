#include "deck/free_energy/free_energy.hpp"
#include "deck/schema_parts.hpp"
#include "deck/stages/band_section.hpp"
#include "deck/stages/elastic_section.hpp"
#include "dynamics/thermostat/styles.hpp"
#include "model/stage.hpp"
#include "schema/rules.hpp"

namespace lockstep {
namespace {

using namespace rules;

Rule signed_number(Dimension dimension, double most) { return positive(dimension, -most, most); }
Rule temperature() { return or_zero(positive(Dimension::temperature, 1e-15)); }
Rule tau() { return positive(Dimension::time, 1e-9, 1e15); }
Rule axis() { return choice({"x", "y", "z"}); }
Rule one_or_many(const Rule& item, double most) { return either(item, list(item, 1, most)); }

Rule thermostat() {
  Words types;
  for (const ThermostatStyle* style : thermostat_styles()) types.emplace_back(style->type);
  return table(
      {{"type", choice(types), "The method", required},
       {"temperature", ramped(temperature()), "Of the bath", required},
       {"tau", tau(), "By `type`: 1/friction, the relaxation time, or LAMMPS's `Tdamp`", required},
       {"group", text(), "Default: all"},
       {"region", zone_rule(),
        "With `langevin`: it acts on whichever atoms of its group are in this region at each step"},
       {"axes", list(axis(), 1, 3),
        "It acts only on these components of the velocity, and so leaves a flow along the others "
        "alone"},
       {"name", text(), "Gives it the column `heat_NAME` in `thermo.csv`"}});
}

/// A number, a ramp, or either of those for each set of axes.
Rule pressure() {
  const Rule number = signed_number(Dimension::pressure, 1e12);
  std::vector<Key> keys;
  for (const std::string axes : {"x", "y", "z", "xy", "xz", "yz", "xyz"}) {
    keys.push_back(
        {axes, ramped(number),
         axes.size() == 1
             ? "The pressure along this axis, which is scaled independently. An axis with no key "
               "keeps its length"
             : "The pressure for these axes, which are scaled together. If two axes also have keys "
               "of their own, this is their shear stress instead, and it changes that tilt"});
  }
  for (const Key& key : ramp_keys(number, "")) keys.push_back(key);
  return either(number, table(keys));
}

Key coupling() {
  return {"coupling", choice({"isotropic", "semi-isotropic", "anisotropic", "triclinic"}),
          "How the axes are coupled when `pressure` is one value. `semi-isotropic` scales x and y "
          "together, and z independently. Default: `isotropic`"};
}

Rule barostat() {
  return table(
      {{"type", choice({"c-rescale"}),
        "Stochastic cell rescaling, which samples the isothermal-isobaric ensemble", required},
       {"pressure", pressure(),
        "The target pressure: one value, or a value for each set of coupled axes", required},
       coupling(),
       {"tau", tau(), "The relaxation time of the volume. 1,000 steps is usual, and 100 the least",
        required},
       {"modulus", positive(Dimension::pressure, 1e-12, 1e12),
        "An estimate of the bulk modulus. It affects the speed of relaxation and not the ensemble, "
        "so a rough value will do"},
       {"compressibility", positive(Dimension::compressibility, 1e-12, 1e12),
        "The inverse of the bulk modulus, in place of `modulus`"},
       {"every", integer(1, 1e6),
        "The barostat acts on steps that are multiples of this. Default: 20 if `tau` is 800 steps "
        "or more, and otherwise 10. The variance of the volume is too large by a fraction of about "
        "`every`/(2 `tau`), with `tau` in steps"},
       {"temperature", ramped(temperature()),
        "The temperature of the barostat's noise. Default: that of the thermostats, if they "
        "agree"}});
}

Rule minimize() {
  return table(
      {{"force_tolerance", or_zero(positive(Dimension::force, 1e-15)),
        "The minimiser stops once no force on an atom is larger than this. If it cannot get there, "
        "it gives a warning",
        "1e-3"},
       {"max_steps", integer(0, 1e9), "The most iterations that the minimiser may take", "10000"},
       {"pressure", pressure(),
        "Also relaxes the box to this pressure, which is given as for the barostat"},
       coupling(),
       {"pressure_tolerance", or_zero(positive(Dimension::pressure, 1e-15)),
        "How near the pressure must come to its target. Default: a tenth of `force_tolerance`, "
        "divided by the square of the atoms' spacing"}});
}

Rule remove_drift() {
  return table(
      {{"groups", one_or_many(text(), most_drift_groups),
        "Up to 8 groups that share no atom, each of which is brought to rest. Default: all"},
       {"every", integer(1, 1e9), "It acts on steps that are multiples of this", "100"}});
}

Rule deform() {
  const Rule strain = table(
      {{"strain_rate", signed_number(Dimension::rate, 1e9), "A steady engineering strain rate"},
       {"strain", signed_number(Dimension::none, 1e3),
        "In place of `strain_rate`: a strain that is applied at once, as the stage begins"}});
  std::vector<Key> keys;
  keys.reserve(upper_names.size());
  for (const std::string element : upper_names) {
    keys.push_back({element, strain,
                    element.size() == 1
                        ? "Tension: the change in the edge's length, divided by its length at the "
                          "start of the stage"
                        : "Shear: the displacement along the first axis per length along the "
                          "second"});
  }
  keys.push_back(
      {"density", positive(Dimension::density, 1e-18),
       "Scales all periodic axes by one factor to reach this density, as the stage begins"});
  return table(keys);
}

}  // namespace

Rule velocities_rule() {
  return table(
      {{"temperature", temperature(),
        "The velocities are scaled to exactly this temperature, and have no total momentum",
        required}});
}

Rule stage_rule() {
  const Key group = {"group", text(), "The atoms that it acts on", required};
  const Key axes = {"axes", list(axis(), 1, 3), "It acts only along these axes"};
  Rule freeze = either(text(), table({group, axes}));
  freeze.parts.push_back(list(freeze, 1, most_group_actions));
  const auto group_actions = [&](std::vector<Key> keys) {
    keys.insert(keys.begin(), group);
    return one_or_many(table(keys), most_group_actions);
  };
  const Key velocity = {"velocity", by_axis(signed_number(Dimension::velocity, 1e9), "0"),
                        "The velocity of each atom", required};
  const Key force = {"force", by_axis(signed_number(Dimension::force, 1e4), "0"),
                     "The force on each atom", required};
  const Key spring = {"k", ramped(or_zero(positive(Dimension::stiffness))),
                      "The spring constant. The energy is k d²/2 for a displacement d", required};
  Rule rule = table(
      {{"name", text(), "The stage's name. Default: its index"},
       {"steps", integer(0, most_steps), "The number of steps"},
       {"time", or_zero(positive(Dimension::time, 1e-9, 1e18)),
        "The stage's duration, in place of `steps`. It is rounded to whole steps"},
       {"timestep", positive(Dimension::time, 1e-9, 1e6),
        "The time step. It is the only key that the next stage inherits"},
       {"adapt_timestep", adaptive_timestep_rule(),
        "Shortens the timestep while some atom is fast. `timestep` is then the longest"},
       {"kinetic_energy", choice({"on-step", "half-step"}),
        "With `half-step`, the temperature and the pressure use the mean of the kinetic energies "
        "half a step before and after, as GROMACS does. Default: `on-step`"},
       {"velocities", velocities_rule(), "Draws new random velocities as the stage begins"},
       {"thermostat", one_or_many(thermostat(), most_thermostats),
        "Up to 8, on groups that share no atom"},
       {"barostat", barostat(), "Lets the box follow a pressure"},
       {"deform", deform(), "Strains the box. Atoms move with it"},
       {"minimize", minimize(), "Moves the atoms to the nearest minimum, and takes no step"},
       {"elastic", elastic_rule(),
        "Makes a run for each of twelve small strains, from which `analyze elastic` finds the "
        "elastic constants. A stage with no length minimises"},
       {"neb", band_rule(),
        "Finds the path of least energy to another structure, by the nudged elastic band. Each "
        "image is a run of a sweep. It must be the last stage"},
       {"freeze", freeze, "Holds groups still. They still move with the box"},
       {"move", group_actions({velocity, axes}), "Gives groups a velocity, whatever the force"},
       {"pull", group_actions({force}), "Adds a force to groups"},
       {"restrain", group_actions({spring, axes}),
        "Holds each atom of a group near its reference position with a harmonic spring. The "
        "reference is in `system.reference`. Without that key, it is where the atom was when the "
        "restraint began, and consecutive stages that "
        "restrain the atom keep it"},
       {"indenter", indenter_rule(), "A sphere that pushes atoms away, and can move"},
       {"swap", swap_rule(),
        "Lets atoms of different species trade places between steps, by Monte Carlo"},
       {"defines", either(text(), list(text(), 0, 1000)),
        "Names that a GROMACS topology sees in this stage, besides `system.defines`. They can "
        "change only its restraints"},
       {"restraint_scale", ramped(or_zero(positive(Dimension::none, 1e-9, 1e6))),
        "A factor on all of the topology's restraints. Default: 1"},
       {"remove_drift", remove_drift(),
        "Takes out the motion of the centre of mass, again and again"},
       {"output", output_rule(true), "Output settings that replace the deck's during this stage"}});
  const std::vector<Key> more = free_energy_stage_keys();
  rule.keys.insert(rule.keys.end() - 1, more.begin(), more.end());
  return rule;
}

Rule wall_rule() {
  const auto wall = [](Words types, const std::vector<Key>& own) {
    const Rule place = signed_number(Dimension::length, 1e8);
    std::vector<Key> keys = {
        {"type", choice(std::move(types)), "The kind of wall", required},
        {"axis", axis(), "The axis that is normal to the wall", required},
        {"low", place, "The coordinate of the wall below the atoms"},
        {"high", place, "The coordinate of the wall above the atoms. Give `low`, `high` or both"},
        {"group", text(), "Default: all"}};
    keys.insert(keys.end(), own.begin(), own.end());
    return table(keys);
  };
  const Key cutoff = {"cutoff", positive(Dimension::length, 1e-2, 1e4),
                      "The distance from the wall beyond which it exerts no force", required};
  return typed(
      {wall({"lj93", "lj126"}, {{"epsilon", positive(Dimension::energy, 1e-6, 1e6), "ε", required},
                                {"sigma", positive(Dimension::length, 1e-2, 1e2), "σ", required},
                                cutoff}),
       wall({"harmonic"},
            {{"epsilon", positive(Dimension::stiffness, 1e-6, 1e6), "ε", required}, cutoff}),
       wall({"reflect"}, {})});
}

Rule output_rule(bool of_stage) {
  const auto unless_stage = [&](const char* fallback) { return of_stage ? "" : fallback; };
  const Rule period = {.type = Type::period};
  const Key every = {
      "every",
      either(
          period,
          table({{"log", positive(Dimension::none, 1.01, 1e6),
                  "The base of a logarithmic spacing: 2 gives the steps 1, 2, 4, and so on",
                  required},
                 {"repeat", period, "The logarithmic sequence starts again after this period"}})),
      "The period of the output. Default: a round period that gives up to 1,000 rows, or up to 100 "
      "frames and 1 GB"};
  const Key columns = {
      "columns", list(text(), 0, 256),
      "Further columns: `pxx`, `pyy`, `pzz`, `pxy`, `pxz`, `pyz`, `virial`, `tail`, `density`, any "
      "term of the energy, and those of protocols",
      unless_stage("[]")};
  const Key fields = {
      "fields", list(choice({"position", "image", "velocity", "force", "energy", "stress"}), 0, 16),
      "What each frame holds. `position` and `image` are always written",
      unless_stage("[position]")};
  const Key group = {"group", text(), "Writes only the atoms of this group"};
  std::vector<Key> keys = {{"thermo", either(table({every, columns}), boolean()),
                            "The rows of `thermo.csv`", unless_stage("{}")},
                           {"trajectory", either(table({every, fields, group}), boolean()),
                            "The frames of `trajectory.h5`", unless_stage("{}")}};
  if (!of_stage) {
    const Rule periods = table({{"every", period, "The period in steps or in simulated time"},
                                {"minutes", positive(Dimension::none, 1e-6, 1e6),
                                 "The period in minutes of wall-clock time"}});
    keys.push_back({"checkpoint", either(periods, boolean()),
                    "When checkpoints are written. Default: every 15 minutes. One is always "
                    "written at the end",
                    "{}"});
  }
  return table(keys);
}

}  // namespace lockstep
