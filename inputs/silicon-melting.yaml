# Stillinger-Weber silicon is heated at zero pressure. With no surface to start from, the crystal
# lasts to about 2,500 K. It shrinks as it melts, as real silicon does.
# Over the last stage, expect a density of 2.45 g/cm3. The crystal has 2.29 at that temperature.
units: metal

system:
  lattice: {type: diamond, constant: 5.431, cells: [5, 5, 5], species: Si}
  velocities: {temperature: 3600}

forces:
  - {type: sw, file: potentials/Si.sw}

run:
  - name: heat
    time: 100 ps
    timestep: 2 fs
    thermostat: {type: bussi, temperature: {from: 1800, to: 2800}, tau: 0.1}
    barostat: &press {type: c-rescale, pressure: 0, tau: 1, modulus: 80 GPa}
  - name: cool
    time: 10 ps
    thermostat: &bath {type: bussi, temperature: 2000, tau: 0.1}
    barostat: *press
  - name: liquid
    time: 40 ps
    thermostat: *bath
    barostat: *press

output:
  thermo: {every: 0.1 ps, columns: [density]}
