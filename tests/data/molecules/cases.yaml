# Decks, in real units unless they say otherwise. `peer` says how generate.py gets their energies.
gromacs-pme:
  system: &mixture {file: mixture.gro, topology: mixture.top}
  forces: [{type: topology, cutoff: 9, electrostatics: {tolerance: 1e-6}}]
  peer: {gromacs: "coulombtype = pme; ewald-rtol = 1e-6; fourierspacing = 0.04; pme-order = 6"}
gromacs-reaction-field:
  system: {<<: *mixture, defines: FLEXIBLE}
  forces: [{type: topology, cutoff: 9, truncation: shift, electrostatics: {method: reaction-field, dielectric: 60}}]
  constraints: none
  peer: {gromacs: "define = -DFLEXIBLE; coulombtype = reaction-field; epsilon-rf = 60; vdw-modifier = potential-shift"}
gromacs-leap:
  system: {<<: *mixture, defines: [MORE, _FF_AMBER_LEAP_ATOM_REORDERING]}
  forces: [{type: topology, cutoff: 9, electrostatics: {method: reaction-field, dielectric: 60}}]
  peer: {gromacs: "define = -DMORE -D_FF_AMBER_LEAP_ATOM_REORDERING; coulombtype = reaction-field; epsilon-rf = 60"}
gromacs-beads:
  system: {file: beads.gro, topology: beads.top, defines: [HELD=1000, TWISTED], reference: {file: beads-held.gro}}
  forces: [{type: topology, cutoff: 12.5, truncation: shift, electrostatics: {method: reaction-field, dielectric: 1e9, epsilon_r: 2}}]
  peer: {gromacs: "define = -DHELD=1000 -DTWISTED; coulombtype = reaction-field; epsilon-r = 2; vdw-modifier = potential-shift; rvdw = 1.25; rcoulomb = 1.25; rlist = 1.25; continuation = yes"}
lammps-dsf:
  system: &chains {file: chains.data}
  forces:
    - type: topology
      cutoff: 9
      truncation: shift
      electrostatics: {method: dsf, alpha: 0.25}
      styles: {pair: lj, bond: morse, angle: cosine, dihedral: opls, improper: cvff}
      special: {lj: [0, 0, 0.5], coulomb: [0, 0, 0.5]}
      mixing: geometric
      coefficients:
        bond: {1: {d: 90, alpha: 2, r0: 1.5}}
        angle: {1: {k: 4}}
        dihedral: {1: {k1: 1.3, k2: -0.4, k3: 0.2, k4: 0.7}}
        improper: {1: {k: 2, d: -1, n: 2}}
  peer: {lammps: "pair_style lj/cut/coul/dsf 0.25 9; pair_modify shift yes"}
lammps-ewald:
  system: *chains
  forces:
    - type: topology
      cutoff: 9
      electrostatics: {tolerance: 1e-6}
      styles: {pair: lj, bond: harmonic, angle: cosine/squared, dihedral: multi/harmonic, improper: harmonic}
      special: {lj: [0, 0.2, 1], coulomb: [0, 1, 0.7]}
      mixing: arithmetic
      coefficients:
        bond: {1: {k: 300, r0: 1.45}}
        angle: {1: {k: 60, theta0: 115}}
        dihedral: {1: {a1: 1, a2: -0.5, a3: 0.8, a4: 2, a5: -1.2}}
        improper: {1: {k: 5, chi0: 35}}
  peer: {lammps: "pair_style lj/cut/coul/long 9; pair_modify table 0; kspace_style ewald 1e-9"}
lammps-plain:
  system: *chains
  forces:
    - type: topology
      cutoff: 9
      styles: {pair: lj, bond: fene, angle: charmm, dihedral: harmonic, improper: none}
      special: {lj: [0, 0, 1], coulomb: [0, 0, 1]}
      mixing: geometric
      coefficients:
        bond: {1: {k: 30, r0: 2.2, epsilon: 1, sigma: 1.4}}
        angle: {1: {k: 50, theta0: 108, k_ub: 20, r_ub: 2.4}}
        dihedral: {1: {k: 1.5, d: 1, n: 3}}
    - {type: coulomb, cutoff: 7, method: plain}
  peer: {lammps: "pair_style lj/cut/coul/cut 9 7"}
alanine:
  system: {file: REFERENCE/alanine-dipeptide-explicit.inpcrd, topology: REFERENCE/alanine-dipeptide-explicit.prmtop}
  forces: &protein [{type: topology, cutoff: 9, electrostatics: {tolerance: 1e-6}}]
  peer: {openmm: amber}
dhfr:
  system: {file: REFERENCE/dhfr-jac.rst7.gz, topology: REFERENCE/dhfr-jac.prmtop.gz}
  forces: *protein
  constraints: h-bonds
  peer: {openmm: amber}
apgr:
  system: {file: REFERENCE/apgr.gro, topology: REFERENCE/apgr.top}
  forces: [{type: topology, cutoff: none}]
  peer: {openmm: gromacs}
ionic:
  system: {file: REFERENCE/ionic.gro, topology: REFERENCE/ionic.top}
  forces: [{type: topology, cutoff: 12, electrostatics: {tolerance: 1e-6}}]
  peer: {openmm: gromacs}
