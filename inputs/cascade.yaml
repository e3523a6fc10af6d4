# One atom of copper is given 5 keV, and the timestep adapts while it and those that it hits slow down.
# Expect about 650 vacancies after 0.6 ps, nearly all of which heal. The total energy changes by under 2 eV.
#   lockstep analyze defects cascade.out
#   lockstep render cascade.out --frame 8 --color displacement --show 'displacement>2'
units: metal

system:
  lattice: {type: fcc, constant: 3.615, species: Cu, cells: [30, 30, 30]}
  velocities:
    temperature: 100
    groups: {knocked: {energy: 5 keV, direction: [1, 3, 5]}}

groups:
  knocked: {nearest: center}

forces:
  - {type: eam, file: potentials/CuNi.eam.alloy}
  - {type: zbl, switch_from: 1.2, cutoff: 1.8}

run:
  - name: cascade
    steps: 6000
    timestep: 3 fs
    adapt_timestep: {max_move: 0.04}

output:
  thermo: {every: 50}
  trajectory: {every: 300}
