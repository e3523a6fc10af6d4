units: real
system:
  water: {model: tip4p-2005, molecules: 118, salt: 2}
forces:
  - {type: topology, cutoff: 6, tail_correction: true}
run:
  - minimize: {force_tolerance: 5, max_steps: 30}
  - steps: 40
    timestep: 2 fs
    velocities: {temperature: 300}
    thermostat: {type: langevin, temperature: 300, tau: 200}
  - steps: 40
    thermostat: {type: bussi, temperature: 300, tau: 100}
    barostat: {type: c-rescale, pressure: 1, tau: 1000, modulus: 2.2 GPa, every: 5}
output:
  thermo: {every: 10}
