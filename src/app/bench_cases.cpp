#include "app/bench_cases.hpp"

#include <fmt/format.h>

namespace lockstep {
namespace {

// A quicker barostat would compress the crystal before it melts, and leave a solid that is 12%
// denser.
constexpr const char* constant_pressure = R"(,
  thermostat: {type: bussi, temperature: 0.7, tau: 0.5},
  barostat: {type: c-rescale, pressure: 0.7, tau: 25, modulus: 20})";

std::string melt_deck(int cells, double cutoff, const char* controls = "") {
  return fmt::format(R"(units: lj
system:
  lattice: {{type: fcc, density: 0.8442, cells: [{0}, {0}, {0}], species: Ar}}
  velocities: {{temperature: 1.44}}
forces: [{{type: lj, cutoff: {1}, coefficients: {{Ar: {{epsilon: 1, sigma: 1}}}}}}]
run: [{{steps: 10000, timestep: 0.005{2}}}]
)",
                     cells, cutoff, controls);
}

std::string crystal(const std::string& lattice, int cells, double temperature, const char* force,
                    int femtoseconds) {
  return fmt::format(R"(units: metal
system:
  lattice: {{{0}, cells: [{1}, {1}, {1}]}}
  velocities: {{temperature: {2}}}
forces: [{{type: {3}}}]
run: [{{steps: 10000, timestep: {4} fs}}]
)",
                     lattice, cells, temperature, force, femtoseconds);
}

std::string copper(int cells, double constant, double temperature) {
  return crystal(fmt::format("type: fcc, constant: {}, species: Cu", constant), cells, temperature,
                 "eam, file: Cu_u3.eam", 5);
}

std::string silicon(int cells, double temperature,
                    const char* force = "tersoff, file: Si.tersoff") {
  return crystal("type: diamond, constant: 5.431, species: Si", cells, temperature, force, 1);
}

constexpr const char* silicon_carbide =
    "constant: 4.358, basis: {Si: [[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]], "
    "C: [[0.25, 0.25, 0.25], [0.25, 0.75, 0.75], [0.75, 0.25, 0.75], [0.75, 0.75, 0.25]]}";

std::string nickel(const char* force) {
  return crystal("type: fcc, constant: 3.52, species: Ni", 20, 1600, force, 5);
}

// Kob and Andersen, Phys. Rev. E 51, 4626 (1995). Each pair's cutoff is 2.5 of its sigma.
constexpr const char* kob_andersen = R"(units: lj
system:
  lattice: {type: fcc, density: 1.2, cells: [64, 64, 64], tilt: [16, 8, 12], species: {A: 0.8, B: 0.2}}
  velocities: {temperature: 1}
forces:
  - type: lj
    cutoff: 2.5
    coefficients:
      A: {epsilon: 1, sigma: 1}
      B: {epsilon: 0.5, sigma: 0.88, cutoff: 2.2}
      A B: {epsilon: 1.5, sigma: 0.8, cutoff: 2}
run: [{steps: 10000, timestep: 0.005, thermostat: {type: langevin, temperature: 1, tau: 1}}]
)";

// The friction is strong so that the water is at 300 K after the warm-up. Its cost is the same.
constexpr const char* water_deck = R"(units: real
system:
  water: {model: spce, molecules: 27000, density: 1 g/cm3}
  velocities: {temperature: 300}
forces: [{type: topology, cutoff: 9, electrostatics: {method: pme, tolerance: 5e-4}}]
run: [{steps: 10000, timestep: 2 fs, thermostat: {type: langevin, temperature: 300, tau: 0.1 ps}}]
)";

constexpr const char* hydration_deck = R"(units: real
system: {file: toluene.gro, topology: toluene.top, velocities: {temperature: 298.15}}
forces: [{type: topology, cutoff: 10, tail_correction: true, electrostatics: {method: pme, tolerance: 5e-4}}]
constraints: h-bonds
alchemy: {decouple: MOL}
run:
  - steps: 10000
    timestep: 2 fs
    thermostat: {type: langevin, temperature: 298.15, tau: 2 ps}
    barostat: {type: c-rescale, pressure: 1 atm, tau: 5 ps, modulus: 2.2 GPa}
output: {thermo: {every: 100}}
)";

// They are phi and psi of the tenth residue.
constexpr const char* two_dihedrals =
    "variables: {phi: {type: dihedral, atoms: [135, 137, 139, 151]}, psi: {type: dihedral, atoms: "
    "[137, 139, 151, 153]}}\n";
constexpr const char* hills =
    ", bias: {type: metadynamics, variables: [phi, psi], sigma: [0.35, 0.35], height: 1.2 kJ/mol, "
    "every: 500, bias_factor: 10}";

constexpr const char* dhfr = "file: dhfr-jac.ncrst, topology: dhfr-jac.prmtop.gz";
constexpr const char* amber_cutoff = "cutoff: 9";
constexpr const char* charmm_cutoff = "cutoff: 12, truncation: force-switch, switch_from: 10";
constexpr const char* one_atmosphere =
    ", barostat: {type: c-rescale, pressure: 1 atm, tau: 5 ps, modulus: 2.2 GPa}";

std::string protein(const std::string& system, const char* cutoff, const char* stage_keys = "") {
  return fmt::format(R"(units: real
system: {{{}}}
forces: [{{type: topology, {}, electrostatics: {{method: pme, tolerance: 5e-4}}}}]
constraints: h-bonds
run: [{{steps: 10000, timestep: 4 fs, thermostat: {{type: langevin, temperature: 300, tau: 1 ps}}{}}}]
)",
                     system, cutoff, stage_keys);
}

/// The folder has timing/NAME.xyz, and the model in nep-NAME.
std::string nep(const char* name, const char* file, int copies, int femtoseconds) {
  return fmt::format(R"(units: metal
system: {{file: timing/{0}.xyz, replicate: [{2}, {2}, {2}], velocities: {{temperature: 600}}}}
forces: [{{type: nep, file: nep-{0}/{1}}}]
run: [{{steps: 10000, timestep: {3} fs}}]
)",
                     name, file, copies, femtoseconds);
}

std::string ace_copper(int cells) {
  return crystal("type: fcc, constant: 3.615, species: Cu", cells, 600,
                 "ace, file: ace-copper/Cu.yace.gz", 2);
}

}  // namespace

const std::map<std::string, std::string>& bench_cases() {
  static const std::map<std::string, std::string> cases = {
      {"lj-864", melt_deck(6, 2.5)},
      {"lj-4k", melt_deck(10, 2.5)},
      {"lj-32k", melt_deck(20, 2.5)},
      {"lj-1m", melt_deck(64, 2.5)},
      {"lj-long-32k", melt_deck(20, 4.5)},
      {"npt-32k", melt_deck(20, 2.5, constant_pressure)},
      {"npt-1m", melt_deck(64, 2.5, constant_pressure)},
      {"ka-1m", kob_andersen},
      {"water-81k", water_deck},
      {"dhfr", protein(dhfr, amber_cutoff)},
      {"dhfr-npt", protein(dhfr, amber_cutoff, one_atmosphere)},
      {"dhfr-metadynamics", protein(dhfr, amber_cutoff, hills) + two_dihedrals},
      {"hydration", hydration_deck},
      {"charmm-94k",
       protein(fmt::format("{}, replicate: [2, 2, 1]", dhfr), charmm_cutoff, one_atmosphere)},
      {"protein-1m",
       protein(fmt::format("{}, replicate: [4, 4, 3]", dhfr), amber_cutoff, one_atmosphere)},
      {"apoa1", protein("file: apoa1.rst7.gz, topology: apoa1.prmtop.gz, hydrogen_mass: 1.5, "
                        "velocities: {temperature: 300}",
                        amber_cutoff)},
      {"nep-carbon-32k", nep("carbon", "nep.txt", 16, 1)},
      {"nep-carbon-1m", nep("carbon", "nep.txt", 50, 1)},
      {"nep-pbte-32k", nep("pbte", "nep.txt", 16, 2)},
      {"nep-pbte-1m", nep("pbte", "nep.txt", 50, 2)},
      {"nep-batio3-32k", nep("batio3", "nep.txt", 19, 1)},
      {"nep-batio3-1m", nep("batio3", "nep.txt", 58, 1)},
      {"nep-unep-32k", nep("unep", "nep.txt.gz", 6, 2)},
      {"nep-unep-1m", nep("unep", "nep.txt.gz", 20, 2)},
      {"nep-89-32k", nep("89", "nep.txt.gz", 4, 2)},
      {"nep-89-1m", nep("89", "nep.txt.gz", 13, 2)},
      {"ace-4k", ace_copper(10)},
      {"ace-32k", ace_copper(20)},
      {"eam-32k", copper(20, 3.615, 1600)},
      {"eam-1m", copper(64, 3.615, 1600)},
      {"eam-molten-1m", copper(64, 3.76, 4400)},
      {"meam-32k", nickel("meam, library: library.meam, library_elements: [Ni4], file: Ni.meam, "
                          "elements: {Ni: Ni4}")},
      {"adp-32k", nickel("adp, file: Ni.adp")},
      {"vashishta-32k", crystal(silicon_carbide, 16, 1000, "vashishta, file: SiC.vashishta", 1)},
      {"tersoff-zbl-32k", silicon(16, 1000, "tersoff-zbl, file: SiC.tersoff.zbl")},
      {"tersoff-mod-32k", silicon(16, 1000, "tersoff-mod, file: Si.tersoff.mod")},
      {"tersoff-32k", silicon(16, 1000)},
      {"tersoff-1m", silicon(50, 1000)},
      {"tersoff-molten-1m", silicon(50, 12000)}};
  return cases;
}

}  // namespace lockstep
