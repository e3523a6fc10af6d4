# A sphere of radius 3 nm is pressed into the (111) face of copper, until dislocations appear.
# Expect the force to rise smoothly to about 70 eV/Å, 3.5 Å past the first contact, and then to drop.
#   lockstep analyze plot nanoindentation.out --stage press --columns indenter_fz --against indenter_z
#   lockstep render nanoindentation.out --color structure --hide fcc,surface --no-box
units: metal

system:
  lattice: {type: fcc, constant: 3.615, species: Cu, cells: [20, 12, 8], orient: [[1, -1, 0], [1, 1, -2], [1, 1, 1]]}
  periodic: [true, true, false]
  velocities: {temperature: 20}

groups:
  base: {region: {block: {z: [-1, 5]}}}
  bath: {region: {block: {z: [5, 13]}}}

forces:
  - {type: eam, file: potentials/CuNi.eam.alloy}

run:
  - name: settle
    time: 5 ps
    timestep: 5 fs
    freeze: base
    thermostat: &bath {type: langevin, group: bath, temperature: 10, tau: 0.5}
  - name: press
    time: 50 ps
    freeze: base
    thermostat: *bath
    indenter: {center: [25.6, 26.6, 79], radius: 30, k: 10, velocity: [0, 0, -20 m/s]}

output:
  thermo: {every: 0.1 ps}
  trajectory: {every: 2 ps}
