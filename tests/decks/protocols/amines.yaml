units: metal
system: {file: ../../data/molecules/mixture.gro, topology: ../../data/molecules/mixture.top, defines: TIED, hydrogen_mass: 3}
forces:
  - {type: topology, cutoff: 8, truncation: switch, switch_from: 6, electrostatics: {method: dsf}}
constraints: h-bonds
groups:
  still: {names: [N5, C7], residues: TWO}
  wet: {residues: SOL}
run:
  - minimize: {force_tolerance: 0.5, max_steps: 40}
  - steps: 50
    timestep: 2 fs
    velocities: {temperature: 300}
    freeze: {group: still}
    thermostat: {type: langevin, temperature: 300, tau: 0.2, group: wet}
  - steps: 30
    thermostat: {type: nose-hoover, temperature: 300, tau: 0.1}
    barostat: {type: c-rescale, pressure: 1, tau: 1, modulus: 2 GPa, coupling: triclinic}
output:
  thermo: {every: 10, columns: [temperature_wet, pxy]}
