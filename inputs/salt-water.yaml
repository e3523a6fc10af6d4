# Sodium chloride in SPC/E water, at 1 mol/kg, 298 K and 1 bar. Over the last stage, expect a density
# of 1.04 g/cm3. For the shells of water around the ions, see
#   lockstep analyze rdf salt-water.out --stage measure
units: real

system:
  water: {model: spce, molecules: 555, salt: 10, density: 1.03 g/cm3}
  velocities: {temperature: 298}

forces:
  - {type: topology, cutoff: 9, tail_correction: true}

run:
  - name: settle
    time: 20 ps
    timestep: 2 fs
    thermostat: &bath {type: langevin, temperature: 298, tau: 1 ps}
    barostat: &press {type: c-rescale, pressure: 1 bar, tau: 1 ps, modulus: 2.2 GPa}
  - {name: measure, time: 100 ps, thermostat: *bath, barostat: *press}

output:
  thermo: {every: 0.1 ps, columns: [density]}
