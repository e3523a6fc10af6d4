// The cutoffs, the electrostatics and the constraints of an mdp file.
#include <fmt/format.h>

#include <algorithm>

#include "import/gromacs/mdp.hpp"

namespace lockstep::import {
namespace {

void translate_truncation(Settings& mdp, Lines& forces) {
  const std::string type = mdp.choice("vdwtype", {"Cut-off", "Switch", "Shift"});
  std::string modifier = mdp.choice("vdw-modifier", {"Potential-shift", "Potential-shift-Verlet",
                                                     "None", "Force-switch", "Potential-switch"});
  if (type != "Cut-off") modifier = type == "Switch" ? "Potential-switch" : "Force-switch";
  const std::string correction = mdp.choice("DispCorr", {"no", "EnerPres", "Ener"});
  const bool tail = correction != "no";
  const double from = mdp.number("rvdw-switch", 0);
  if (modifier.ends_with("switch")) {
    const bool force = modifier == "Force-switch";
    if (force && tail)
      mdp.refuse("DispCorr",
                 "Lockstep has no tail correction for a force switch. CHARMM36 needs none");
    if (from <= 0) mdp.refuse("rvdw-switch", "a switch must begin at a distance above 0");
    forces.push_back({"truncation", force ? "force-switch" : "potential-switch",
                      force ? "GROMACS's force switch becomes CHARMM's own, which has the same "
                              "range and a slightly different shape."
                            : ""});
    forces.push_back({"switch_from", amount(from, "nm")});
  } else if (modifier == "None") {
    forces.push_back({"truncation", "none"});
  } else if (tail) {
    forces.push_back({"truncation", "none",
                      "GROMACS's dispersion correction undoes its shift of the potential, so there "
                      "is none here. The forces are the same."});
  } else {
    forces.push_back({"truncation", "shift"});
  }
  forces.push_back(
      {"tail_correction", tail ? "true" : "false",
       correction == "Ener"
           ? "DispCorr = Ener becomes a correction of the pressure too, as with EnerPres."
           : ""});
}

Line electrostatics_of(Settings& mdp, double cutoff, const System& system) {
  const std::string type = mdp.choice("coulombtype", {"Cut-off", "PME", "Ewald", "P3M-AD",
                                                      "Reaction-Field", "Reaction-Field-zero"});
  mdp.choice("coulomb-modifier", {"Potential-shift", "Potential-shift-Verlet", "None"});
  const double inner = mdp.number("epsilon-r", 1), outer = mdp.number("epsilon-rf", 0);
  const double rest = mdp.number("ewald-rtol", 1e-5), spacing = mdp.number("fourierspacing", 0.12);
  const std::array mesh = {mdp.whole("fourier-nx", 0), mdp.whole("fourier-ny", 0),
                           mdp.whole("fourier-nz", 0)};
  const double own_cutoff = mdp.number("rcoulomb", 1);
  if (inner == 0) return {"electrostatics", "none"};
  const std::string permittivity = inner != 1 ? ", epsilon_r: " + amount(inner) : "";
  if (type == "Cut-off" || type.starts_with("Reaction")) {
    if (own_cutoff != cutoff) mdp.refuse("rcoulomb", "without PME, this must be the same as rvdw");
    const double dielectric = type == "Cut-off"                      ? inner
                              : outer == 0 || type.ends_with("zero") ? 1e9
                                                                     : outer;
    return {"electrostatics",
            fmt::format("{{method: reaction-field, dielectric: {}{}}}", amount(dielectric),
                        permittivity),
            type == "Cut-off"
                ? "GROMACS's plain cutoff of charges is a reaction field with no strength."
                : ""};
  }
  if (!(rest > 0 && rest < 1)) mdp.refuse("ewald-rtol", "this must be between 0 and 1");
  if (spacing <= 0 && std::ranges::min(mesh) <= 0)
    mdp.refuse("fourierspacing", "this must be above 0");
  if (own_cutoff <= 0) mdp.refuse("rcoulomb", "this must be above 0");
  std::string remark = type != "PME" ? mdp.quoted("coulombtype") + " becomes PME. " : "";
  if (own_cutoff != cutoff)
    remark += "The charges have the cutoff rvdw, and a finer or coarser mesh makes up for that.";
  return {
      "electrostatics",
      fmt::format("{{{}{}}}",
                  pme_keys(10 * cutoff, rest, 10 * spacing * cutoff / own_cutoff, mesh, system.box),
                  permittivity),
      remark};
}

}  // namespace

void translate_forces(const MdpStage& own) {
  Settings& mdp = own.mdp;
  StageDraft& stage = own.stage;
  const double cutoff = mdp.number("rvdw", 1);
  const bool open = mdp.choice("pbc", {"xyz", "no"}) == "no";
  if (!open) require_box(own.system, mdp, "pbc");
  if (open && cutoff == 0 && mdp.number("rcoulomb", 1) == 0) {
    if (mdp.choice("coulombtype", {"Cut-off"}) == "Cut-off" && mdp.number("epsilon-r", 1) != 1)
      mdp.refuse("epsilon-r", "in vacuum, this must be 1");
    mdp.choice("DispCorr", {"no"});
    mdp.pass_over("vdw* rvdw-switch coulomb-modifier epsilon-rf ewald-rtol fourier*");
    stage.forces.push_back({"cutoff", "none"});
  } else {
    if (cutoff <= 0) mdp.refuse("rvdw", "this must be above 0");
    if (open) stage.system.push_back({"periodic", "[false, false, false]"});
    stage.forces.push_back({"cutoff", amount(cutoff, "nm")});
    translate_truncation(mdp, stage.forces);
    stage.forces.push_back(electrostatics_of(mdp, cutoff, own.system));
  }
  // With no key, the topology's own constraints and its rigid water hold, as they do in GROMACS.
  const std::string constraints = mdp.choice("constraints", {"none", "h-bonds", "all-bonds"});
  if (constraints != "none") stage.top.push_back({"constraints", constraints});
  const double factor = mdp.number("mass-repartition-factor", 1);
  if (factor == 1) return;
  double lightest = heaviest_mass;
  for (const Atom& atom : own.system.atoms)
    lightest = atom.mass > 0 ? std::min<double>(lightest, atom.mass) : lightest;
  stage.system.push_back(
      {"hydrogen_mass", fmt::format("{:.6g}", factor * lightest),
       "mass-repartition-factor becomes the mass of each hydrogen outside water."});
}

}  // namespace lockstep::import
