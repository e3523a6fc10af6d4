# Each case is base.yaml with `set` applied, and the same run for LAMMPS: `before` the structure is
# read, and `lammps` after it. `columns` has our columns and LAMMPS's formulas for them, whose last
# values generate.py writes to expected.yaml. The tolerance is relative, or absolute under 1. It is
# 1e-4, unless the two programs split the same equations differently.

lennard_jones_walls:
  set:
    - "system.periodic=[true, false, false]"
    - "walls.0={type: lj93, axis: y, low: -1.6, high: 4.4, epsilon: 2, sigma: 1, cutoff: 2.5}"
    - "walls.1={type: lj126, axis: z, low: -1.6, high: 4.4, epsilon: 0.5, sigma: 0.9, cutoff: 2}"
  before: [boundary p f f]
  lammps:
    - change_box all y final -3 6 z final -3 6
    - fix y all wall/lj93 ylo -1.6 2 1 2.5 yhi 4.4 2 1 2.5
    - fix z all wall/lj126 zlo -1.6 0.5 0.9 2 zhi 4.4 0.5 0.9 2
    - fix 1 all nve
    - run 100
  columns: {potential: pe+f_y+f_z, kinetic: ke, walls: f_y+f_z}

harmonic_and_reflecting_walls:
  set:
    - "system.periodic=[false, true, false]"
    - "groups.small={species: B}"
    - "walls.0={type: harmonic, axis: x, high: 3.7, epsilon: 30, cutoff: 1.2, group: small}"
    - "walls.1={type: reflect, axis: z, low: -0.7, high: 3.46}"
  before: [boundary f p f]
  lammps:
    - change_box all x final -3 6 z final -3 6
    - group small type 2
    - fix 1 all nve
    - fix x small wall/harmonic xhi 3.7 30 1 1.2
    - fix z all wall/reflect zlo -0.7 zhi 3.46
    - run 100
  columns: {potential: pe+f_x, kinetic: ke, walls: f_x}

cluster:
  set: ["system.periodic=[false, false, false]"]
  before: [boundary s s s]
  lammps: [fix 1 all nve, run 100]
  columns: {potential: pe, temperature: temp}

two_dimensions:
  set: [system.file=plane.data, system.dimension=2]
  before: [dimension 2]
  lammps: [fix 1 all nve, fix 2 all enforce2d, run 100]
  columns: {potential: pe, temperature: temp, pressure: press, volume: vol, pxy: pxy}

frozen_and_moved:
  set:
    - "groups={low: {region: {block: {z: [-1, -0.2]}}}, high: {region: {block: {z: [3, 4]}}}}"
    - run.0.freeze=low
    - "run.0.move={group: high, velocity: [0.5, 0, -0.1]}"
  lammps:
    - region low block INF INF INF INF -1 -0.2
    - region high block INF INF INF INF 3 4
    - group low region low
    - group high region high
    - group free subtract all low high
    - compute t free temp
    - compute_modify t extra/dof 0
    - fix 1 free nve
    - fix 2 high move linear 0.5 0 -0.1
    - run 100
  columns: {potential: pe, temperature: c_t, fx_high: "fcm(high,x)", fz_low: "fcm(low,z)"}

pulled_and_restrained:
  set:
    - "groups={first: {ids: [1-20, 77]}, small: {species: B, except: first}}"
    - "run.0.pull={group: first, force: [3, -1, 0]}"
    - "run.0.restrain={group: small, k: 40, axes: [x, z]}"
  lammps:
    - group first id 1:20 77
    - group b type 2
    - group small subtract b first
    - compute k first ke
    - fix pull first addforce 3 -1 0
    - fix spring small spring/self 40 xz
    - fix 1 all nve
    - run 100
  columns: {potential: pe+f_spring, restraints: f_spring, kinetic: ke, kinetic_first: c_k}

# Our chain is half of a coupling ahead, which is tau / 400.
nose_hoover_on_an_ideal_gas:
  set:
    - "forces.0.coefficients={default: {epsilon: 0, sigma: 1}}"
    - "run.0={steps: 6000, timestep: 0.0005}"
    - "run.0.thermostat={type: nose-hoover, temperature: {from: 2, to: 1.6}, tau: 1}"
  lammps: [pair_coeff * * 0 1, timestep 0.0005, fix 1 all nvt temp 2 1.6 1, run 6000]
  columns: {temperature: temp}
  tolerance: 2.5e-3

# LAMMPS follows Newton's equations in the laboratory. Our velocities follow the flow in lumps of
# 1e-3 or 2e-3 of strain.
tension:
  set: ["run.0={steps: 1500, timestep: 0.0002, deform: {x: {strain_rate: 0.5}}}"]
  lammps:
    - variable v atom vx+0.5*(x-(xlo+xhi)/2)
    - velocity all set v_v NULL NULL
    - fix 1 all nve
    - fix 2 all deform 1 x erate 0.5 remap v
    - compute t all temp/deform
    - compute p all pressure t
    - timestep 0.0002
    - run 1500
  columns: {potential: pe, temperature: c_t, pxx: "c_p[1]", pyy: "c_p[2]", lx: lx}
  tolerance: 5.0e-3

shear_past_a_flip:
  set: ["run.0={steps: 3000, timestep: 0.0001, deform: {xy: {strain_rate: 2}}}"]
  lammps:
    - change_box all triclinic
    - variable v atom vx+2*(y-ylo)
    - velocity all set v_v NULL NULL
    - fix 1 all nve
    - fix 2 all deform 1 xy erate 2 remap v
    - compute t all temp/deform
    - compute p all pressure t
    - timestep 0.0001
    - run 3000
  columns: {potential: pe, temperature: c_t, pxy: "c_p[4]", xy: xy}
  tolerance: 5.0e-3

strain_at_once:
  set: ["run=[{deform: {x: {strain: 0.03}, z: {strain: -0.05}}}, {deform: {yz: {strain: 0.1}}}]"]
  lammps:
    - change_box all triclinic
    - change_box all x scale 1.03 z scale 0.95 remap
    - change_box all yz final $(0.1*lz) remap
    - run 0
  columns: {potential: pe, pxx: pxx, pzz: pzz, pyz: pyz, yz: yz, volume: vol}

density_at_once:
  set: ["run=[{deform: {density: 1.2}}]"]
  lammps:
    - variable s equal $((atoms/vol/1.2)^(1/3))
    - change_box all x scale $s y scale $s z scale $s remap
    - run 0
  columns: {potential: pe, pressure: press, density: atoms/vol}

minimum:
  set: ["run=[{minimize: {force_tolerance: 1e-4}}]"]
  lammps: [minimize 0 1e-8 10000 100000, run 0]
  columns: {potential: pe, pxx: pxx, pxy: pxy}

minimum_with_a_triclinic_box:
  set:
    - "system.velocities={temperature: 0}"
    - "run=[{minimize: {force_tolerance: 1e-4, pressure: 2, coupling: triclinic}}]"
  lammps:
    - velocity all set 0 0 0
    - change_box all triclinic
    - fix 1 all box/relax tri 2 vmax 0.001
    - minimize 0 1e-9 10000 100000
    - minimize 0 1e-9 10000 100000
    - minimize 0 1e-9 10000 100000
    - run 0
  columns: {potential: pe, lx: lx, ly: ly, lz: lz, xy: xy, xz: xz, yz: yz, pxx: pxx, pyz: pyz}

minimum_of_a_film:
  set:
    - "system.velocities={temperature: 0}"
    - "system.periodic=[true, true, false]"
    - "run=[{minimize: {force_tolerance: 1e-4, pressure: {xy: 0}}}]"
  before: [boundary p p s]
  lammps:
    - velocity all set 0 0 0
    - fix 1 all box/relax x 0 y 0 couple xy vmax 0.001
    - minimize 0 1e-9 10000 100000
    - minimize 0 1e-9 10000 100000
    - run 0
  columns: {potential: pe, lx: lx, ly: ly}
