# Silicon expands as it is heated, with a machine-learned potential. The small NEP here is fitted to
# the Stillinger-Weber potential, for this example alone. Any of GPUMD's models can take its place.
# Expect a density of 2.318 g/cm3 at 300 K, and of 2.296 at 1,200 K.
units: metal

system:
  lattice: {type: diamond, constant: 5.431, cells: [5, 5, 5], species: Si}
  velocities: {temperature: 600}

forces:
  - {type: nep, file: potentials/Si.nep}

run:
  - name: cool
    time: 10 ps
    timestep: 2 fs
    thermostat: {type: bussi, temperature: 300, tau: 0.1}
    barostat: &press {type: c-rescale, pressure: 0, tau: 1, modulus: 100 GPa}
  - name: heat
    time: 40 ps
    thermostat: {type: bussi, temperature: {from: 300, to: 1200}, tau: 0.1}
    barostat: *press
  - name: hot
    time: 10 ps
    thermostat: {type: bussi, temperature: 1200, tau: 0.1}
    barostat: *press

output:
  thermo: {every: 0.1 ps, columns: [density]}
