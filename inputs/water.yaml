# SPC/E water at 300 K and 1 bar. Over the last stage, expect a density of 0.995 g/cm3, with an error
# of 0.002. NIST gives 0.998(3) for this model.
units: real

system:
  water: {model: spce, molecules: 512}
  velocities: {temperature: 300}

forces:
  - type: topology
    cutoff: 9
    tail_correction: true

run:
  - name: settle
    time: 20 ps
    timestep: 2 fs
    thermostat: &bath {type: bussi, temperature: 300, tau: 0.2 ps}
    barostat: &press {type: c-rescale, pressure: 1 bar, tau: 1 ps, modulus: 2.2 GPa}
  - name: measure
    time: 200 ps
    thermostat: *bath
    barostat: *press

output:
  thermo: {every: 0.1 ps, columns: [density]}
