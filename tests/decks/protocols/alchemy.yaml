units: real
system: {file: ../../data/molecules/mixture.gro, topology: ../../data/molecules/hybrid.top}
forces:
  - {type: topology, cutoff: 8, tail_correction: true}
constraints: h-bonds
alchemy:
  soft_core: {coulomb: true}
  windows: {coul: [0, 0.3, 1], vdw: [0, 0.6, 1], bonded: [0, 0.4, 1]}
  window: 1
run:
  - minimize: {force_tolerance: 10, max_steps: 30}
  - steps: 40
    timestep: 1 fs
    velocities: {temperature: 300}
    thermostat: &bath {type: langevin, temperature: 300, tau: 0.2 ps}
  - steps: 30
    thermostat: *bath
    barostat: {type: c-rescale, pressure: 1, tau: 1 ps, modulus: 2 GPa}
output:
  thermo: {every: 10}
