# A copper atom hops into a vacancy, along the path that a nudged elastic band finds.
# Expect a barrier of 0.550 eV with this potential. Experiments give 0.7 eV.
#   lockstep analyze barrier vacancy-barrier.out
units: metal

system:
  lattice: {type: fcc, constant: 3.615, cells: [5, 5, 5], species: Cu}
  region: {sphere: {center: [7.23, 7.23, 7.23], radius: 1}, outside: true}

groups:
  hopper: {nearest: [9.04, 9.04, 7.23]}

forces:
  - {type: eam, file: potentials/CuNi.eam.alloy}

run:
  - neb: {displace: {group: hopper, by: [-1.8075, -1.8075, 0]}}
