# A constraint network, every kind of virtual site, restraints that change, and a cutoff that needs
# the search for the nearest image.
units: real
system:
  file: ../../data/molecules/beads.gro
  topology: ../../data/molecules/beads.top
  reference: {file: ../../data/molecules/beads-held.gro}
forces:
  - {type: topology, cutoff: 11, truncation: shift, electrostatics: {method: reaction-field, dielectric: 1e9, epsilon_r: 15}}
groups:
  solvent: {species: W}
  solute: {except: solvent}
  anchor: {ids: [1]}
run:
  - {minimize: {force_tolerance: 0.1, max_steps: 30}, defines: [HELD=1000, TWISTED]}
  - steps: 40
    timestep: 10 fs
    velocities: {temperature: 300}
    thermostat: {type: langevin, temperature: 300, tau: 1 ps}
    freeze: anchor
    defines: [HELD=200, TWISTED]
    restraint_scale: {from: 1, to: 0.2}
  - steps: 40
    thermostat:
      - {type: bussi, group: solute, temperature: 300, tau: 0.5 ps}
      - {type: bussi, group: solvent, temperature: 300, tau: 0.5 ps}
    barostat: {type: c-rescale, pressure: 1, tau: 2 ps, compressibility: 3e-4 /bar}
    restrain: {group: anchor, k: {from: 2, to: 0}}
    remove_drift: {groups: [solute, solvent], every: 15}
  - steps: 20
output:
  thermo: {every: 10, columns: [restraints, conserved, temperature_solute, pxy]}
