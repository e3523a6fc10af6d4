# The free energy of taking one TIP3P molecule out of its liquid, at 298 K and 1 atm, in 20 windows.
# Expect 6.1 kcal/mol, as in Shirts and Pande, J. Chem. Phys. 122, 134508 (2005), from
#   lockstep analyze free-energy hydration.out
units: real

system:
  water: {model: tip3p, molecules: 400, density: 0.985 g/cm3}
  velocities: {temperature: 298}

groups:
  solute: {ids: [1, 2, 3]}

forces:
  - {type: topology, cutoff: 9, tail_correction: true}

alchemy: {decouple: solute}

run:
  - name: settle
    time: 20 ps
    timestep: 2 fs
    thermostat: &bath {type: langevin, temperature: 298, tau: 1 ps}
    barostat: &press {type: c-rescale, pressure: 1 atm, tau: 2 ps, modulus: 2.2 GPa}
  - {name: sample, time: 200 ps, thermostat: *bath, barostat: *press}

output:
  thermo: {every: 0.2 ps}
