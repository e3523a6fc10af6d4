#include "import/usual_protocol.hpp"

#include <algorithm>

#include "formats/text.hpp"

namespace lockstep::import {
namespace {

bool is_coarse_grained(const System& system) {
  return std::ranges::none_of(system.atoms,
                              [](const Atom& atom) { return atom.mass > 0 && atom.mass < 5; });
}

}  // namespace

DeckDraft usual_protocol(const Project& project) {
  const Deck read = project.read_system();
  const System& system = read.model.system;
  if (is_coarse_grained(system))
    throw InputError(
        "this system has no hydrogens, so the usual settings of an atomistic force field may not "
        "suit it. Add its mdp files");
  const bool periodic = system.boundary.open == std::array<bool, 3>{};
  const bool has_settings = read_bytes(project.topology, 4096).find("<System") != std::string::npos;
  StageDraft stage;
  if (has_settings) {
    // OpenMM's System has its own cutoff and constraints.
  } else if (!periodic) {
    stage.forces = {{"cutoff", "none",
                     "The structure has no box, so this runs in vacuum. For a periodic system, add "
                     "system.box, and a cutoff such as 1.2 nm."}};
  } else if (read.charmm) {
    stage.forces = {{"cutoff", "1.2 nm"}, {"truncation", "force-switch"}, {"switch_from", "1 nm"}};
  } else {
    stage.forces = {{"cutoff", "1 nm"}, {"tail_correction", "true"}};
  }
  if (!has_settings) stage.top = {{"constraints", "h-bonds"}};
  std::vector stages(3, stage);
  stages[0].source = "minimize";
  stages[0].minimizes = true;
  stages[0].remarks = {
      "No file gave the settings of a run, so these are common ones. Check them against those of "
      "your force field."};
  stages[0].keys = {{"minimize", "{force_tolerance: 1000 kJ/mol/nm, max_steps: 5000}"}};
  stages[1].source = "warm-up";
  stages[1].steps = 100000;
  stages[1].opening = {{"timestep", "1 fs"}, {"velocities", "{temperature: 300 K}"}};
  stages[2].source = "production";
  stages[2].steps = 500000;
  // A System may leave the bonds to hydrogen free.
  stages[2].opening = {
      {"timestep", has_settings && system.molecules().constraints.empty() ? "1 fs" : "2 fs"}};
  stages[2].frames_every = 5000;
  if (periodic)
    stages[2].keys = {
        {"barostat",
         "{type: c-rescale, pressure: 1 bar, tau: 5 ps, compressibility: 4.5e-5 /bar}"}};
  stages[1].baths = stages[2].baths = {{"langevin", "all", "1 ps", {{0, 300}}}};
  return {"Imported from a structure and a topology.", project.system_lines(), {}, stages};
}

}  // namespace lockstep::import
