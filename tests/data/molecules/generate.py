"""Writes this folder's structures, and what GROMACS, LAMMPS and OpenMM give for cases.yaml.

Usage: generate.py GMX LMP REFERENCE_SYSTEMS. It needs NumPy, PyYAML and OpenMM.
"""

import gzip
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openmm
import yaml
from openmm import app, unit

HERE = Path(__file__).resolve().parent
CELL = np.array([[21.0, 0, 0], [3, 21, 0], [-2, 4, 20]])
DODECAHEDRON = np.array([[26.0, 0, 0], [0, 26, 0], [13, 13, 18.3848]])
KEPT_ATOMS = 12
KJ = 4.184
# The three atoms that each is placed from, its bond's length, and its dihedral (None for any).
AMINE = [(n - 3, n - 2, n - 1, 1.5, None) for n in range(3, 7)]
AMINE += [(2, 1, 0, 1.09, angle) for angle in (55, 175, -65)] + [(5, 3, 4, 1.01, None)]


def placed(a, b, c, length, bend, twist):
    axis = (c - b) / np.linalg.norm(c - b)
    normal = np.cross(b - a, axis)
    normal /= np.linalg.norm(normal)
    bend, twist = np.radians([bend, twist])
    across = np.cos(twist) * np.cross(normal, axis) + np.sin(twist) * normal
    return c + length * (np.sin(bend) * across - np.cos(bend) * axis)


def amine(random):
    atoms = [np.zeros(3), np.array([1.5, 0, 0]), np.array([2.05, 1.4, 0])]
    for a, b, c, length, twist in AMINE:
        twist = twist or (120 if length < 1.1 else random.choice([70, 180, -70]))
        angles = random.normal([111, twist], [3, 12])
        atoms.append(placed(atoms[a], atoms[b], atoms[c], random.normal(length, 0.02), *angles))
    folded = any(
        np.linalg.norm(atoms[a] - atoms[b]) < 3.6 for a in range(3) for b in range(a + 4, 7)
    )
    return amine(random) if folded else np.array(atoms)


def water(_):
    first, second = np.array([0.5859, 0.75695, 0]), np.array([0.5859, -0.75695, 0])
    return np.array([0 * first, first, second, 0.128012065 * (first + second)])


def pack(shapes, random, cell=CELL, gap=2.6):
    atoms = np.zeros((0, 3))
    for shape in shapes:
        while True:
            own = shape(random) @ np.linalg.qr(random.normal(size=(3, 3)))[0]
            own += random.random(3) @ cell
            gaps = (atoms[:, None] - own) @ np.linalg.inv(cell)
            if np.linalg.norm((gaps - gaps.round()) @ cell, axis=2).min(initial=9) > gap:
                break
        atoms = np.vstack([atoms, own])
    return atoms


def write_gro(file, names, atoms, cell):
    lines = ["Molecules at random", str(len(atoms))]
    for number, (name, (x, y, z)) in enumerate(zip(names, atoms / 10, strict=True), 1):
        lines.append(f"    1MOL  {name:>5}{number:5}{x:11.6f}{y:11.6f}{z:11.6f}")
    lines.append(" ".join(f"{x:g}" for x in cell.flat[[0, 4, 8, 1, 2, 3, 5, 6, 7]] / 10))
    (HERE / file).write_text("\n".join(lines) + "\n")


def write_mixture(random):
    atoms = pack([amine] * 4 + [water] * 40 + [lambda _: np.zeros((1, 3))], random)
    names = ["C1", "C2", "C3", "C4", "N5", "C6", "C7", "H1", "H2", "H3", "H5"] * 4
    names += ["OW", "HW1", "HW2", "MW"] * 40 + ["NA"]
    write_gro("mixture.gro", names, atoms, CELL)
    phi, psi = np.meshgrid(*[np.radians(np.arange(-180, 180, 15))] * 2, indexing="ij")
    energies = 3 * np.cos(phi - 0.4) * np.sin(2 * psi) + 2 * np.sin(phi + psi) + 1
    rows = [" ".join(f"{x:.3f}" for x in row) for row in energies]
    (HERE / "map.itp").write_text("[ cmaptypes ]\nC C C N C 1 24 24\\\n" + "\\\n".join(rows) + "\n")


def write_chains(random, count=12, length=7):
    atoms = pack([lambda r: amine(r)[:length]] * count, random)
    fractions = atoms @ np.linalg.inv(CELL)
    starts = {n: [i for i in range(len(atoms)) if i % length + n <= length] for n in (2, 3, 4)}
    terms = {"bond": 2, "angle": 3, "dihedral": 4, "improper": 4}
    lines = ["Chains at random", "", f"{len(atoms)} atoms", "2 atom types"]
    lines += [f"{len(starts[n])} {name}s\n1 {name} types" for name, n in terms.items()]
    lines += [f"0 {CELL[n, n]} {axis}lo {axis}hi" for n, axis in enumerate("xyz")]
    lines += [f"{CELL[1, 0]} {CELL[2, 0]} {CELL[2, 1]} xy xz yz", "\nMasses\n\n1 12\n2 14"]
    lines += ["\nPair Coeffs\n\n1 0.1 2.6\n2 0.2 2.3", "\nAtoms # full\n"]
    for i, fraction in enumerate(fractions):
        charge = [0.3, -0.2, 0.1, -0.4, 0.25, -0.15, 0.1][i % length]
        x, y, z = fraction % 1 @ CELL
        flags = " ".join(str(int(n)) for n in fraction // 1)
        lines.append(
            f"{i + 1} {i // length + 1} {1 + i % 2} {charge} {x:.4f} {y:.4f} {z:.4f} {flags}"
        )
    for name, n in terms.items():
        lines.append(f"\n{name.title()}s\n")
        for number, i in enumerate(starts[n], 1):
            lines.append(f"{number} 1 " + " ".join(str(i + k + 1) for k in range(n)))
    (HERE / "chains.data").write_text("\n".join(lines) + "\n")


def bead_molecule(random):
    """The sites are left at the first bead, since both programs place them."""
    side, height = 2.7, 2.7 * np.sqrt(0.75)
    atoms = [np.array([0, -height, 0]), np.array([-side / 2, 0, 0]), np.array([side / 2, 0, 0])]
    atoms.append(placed(*atoms, side, 60, 150))
    atoms.append(placed(atoms[2], atoms[1], atoms[3], 2.5, 100, 100))
    atoms.append(placed(atoms[1], atoms[3], atoms[4], 2.5, 105, random.uniform(-40, 40)))
    return np.array(atoms + 9 * atoms[:1])


def write_beads(random):
    atoms = pack([bead_molecule] * 4 + [lambda _: np.zeros((1, 3))] * 50, random, DODECAHEDRON, 4)
    names = ([f"B{n}" for n in range(1, 7)] + [f"S{n}" for n in range(1, 10)]) * 4 + ["W"] * 50
    write_gro("beads.gro", names, atoms, DODECAHEDRON)
    write_gro("beads-held.gro", names, atoms + random.normal(0, 0.5, atoms.shape), DODECAHEDRON)


def run(command, folder, text=""):
    done = subprocess.run(command, cwd=folder, input=text, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def by_gromacs(case, folder, gmx):
    settings = {"rcoulomb": 0.9, "rvdw": 0.9, "rlist": 0.9, "verlet-buffer-tolerance": -1}
    settings |= {"nstfout": 1, "vdw-modifier": "none", "coulomb-modifier": "none"}
    settings |= dict(line.split(" = ") for line in case["peer"]["gromacs"].split("; "))
    (folder / "grompp.mdp").write_text("".join(f"{k} = {v}\n" for k, v in settings.items()))
    system = case["system"]
    structure, held = HERE / system["file"], HERE / system.get("reference", system)["file"]
    files = ["-c", structure, "-r", held, "-p", HERE / system["topology"]]
    run([gmx, "grompp", *files, "-maxwarn", "3"], folder)
    # A rerun takes the sites from the file, and step 0 of a continuation places them.
    rerun = [] if "continuation" in settings else ["-rerun", structure]
    run([gmx, "mdrun", *rerun, "-nt", "1", "-nb", "cpu"], folder)
    dump = run([gmx, "dump", "-e", "ener.edr"], folder).splitlines()
    words = {
        "bond": "Bond G96Bond Morse Harmonic",
        "angle": "Angle G96Angle U-B Restr.",
        "cmap": "CMAP",
    }
    words |= {"dihedral": "Proper Ryckaert Fourier", "improper": "Improper Per."}
    words |= {"lj": "LJ", "coulomb": "Coul"}
    if "reference" in system:
        words["restraint"] = "Position Flat Dih."
    rows = [(line[:24].strip(), line[24:].split()) for line in dump]
    energies = {
        term: sum(float(v[0]) for name, v in rows if v and name.startswith(tuple(starts.split())))
        / KJ
        for term, starts in words.items()
    }
    energies["dihedral"] += energies.pop("improper")
    dump = run([gmx, "dump", "-f", "traj.trr"], folder).splitlines()
    forces = [line.split("{")[1].strip("}").split(",") for line in dump if " f[" in line]
    return energies, np.array(forces, dtype=float) / (10 * KJ), None


def by_lammps(case, folder, lmp):
    entry = case["forces"][0]
    first, *more = case["peer"]["lammps"].split("; ")
    lines = ["units real", "atom_style full", first]
    for family, style in list(entry["styles"].items())[1:]:
        lines.append(f"{family}_style {style.replace('none', 'zero')}")
    weights = {key: " ".join(map(str, values)) for key, values in entry["special"].items()}
    lines += [f"special_bonds lj {weights['lj']} coul {weights['coulomb']}"]
    lines += [f"read_data {HERE / 'chains.data'}", f"pair_modify mix {entry['mixing']}", *more]
    for family in list(entry["styles"])[1:]:
        values = entry["coefficients"].get(family, {1: {}})[1].values()
        lines.append(f"{family}_coeff 1 " + " ".join(map(str, values)))
    lines += ["compute w all pressure NULL virial", "dump 1 all custom 1 forces id fx fy fz"]
    lines += ["dump_modify 1 sort id format float %.12g"]
    lines += ["thermo_style custom ebond eangle edihed eimp evdwl ecoul elong c_w vol", "run 0"]
    lines += ['print "$(ebond) $(eangle) $(edihed+eimp) $(evdwl) $(ecoul+elong) $(c_w*vol)" file e']
    run([lmp, "-log", "none"], folder, "\n".join(lines) + "\n")
    *energies, pressure = np.loadtxt(folder / "e")
    forces = np.loadtxt(folder / "forces", skiprows=9)[:, 1:]
    return (
        dict(zip(["bond", "angle", "dihedral", "lj", "coulomb"], energies, strict=True)),
        forces,
        3 * pressure / 68568.415,
    )


def by_openmm(case, folder, reference):
    def unpacked(name):
        path = reference / Path(name).name
        (folder / path.name).write_bytes(
            (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())
        )
        return str(folder / path.name)

    places, joins = (unpacked(case["system"][key]) for key in ("file", "topology"))
    if case["peer"]["openmm"] == "amber":
        structure = app.AmberInpcrdFile(places)
        topology = app.AmberPrmtopFile(joins, periodicBoxVectors=structure.boxVectors)
    else:
        structure = app.GromacsGroFile(places)
        topology = app.GromacsTopFile(joins, periodicBoxVectors=structure.getPeriodicBoxVectors())
    cutoff = case["forces"][0]["cutoff"]
    keys = {} if cutoff == "none" else {"nonbondedMethod": app.PME, "nonbondedCutoff": cutoff / 10}

    def evaluate(tolerance, charged=True):
        held = app.HBonds if case.get("constraints") else None
        system = topology.createSystem(constraints=held, ewaldErrorTolerance=tolerance, **keys)
        for group, force in enumerate(system.getForces()):
            force.setForceGroup(group)
            if isinstance(force, openmm.CustomNonbondedForce):
                force.setUseLongRangeCorrection(False)
            if isinstance(force, openmm.NonbondedForce):
                force.setUseDispersionCorrection(False)
                for n in range(0 if charged else force.getNumParticles()):
                    force.setParticleParameters(n, 0, *force.getParticleParameters(n)[1:])
                for n in range(0 if charged else force.getNumExceptions()):
                    a, b, _, sigma, epsilon = force.getExceptionParameters(n)
                    force.setExceptionParameters(n, a, b, 0, sigma, epsilon)
        platform = openmm.Platform.getPlatformByName("Reference")
        context = openmm.Context(system, openmm.VerletIntegrator(0.001), platform)
        context.setPositions(structure.positions)
        energies = {}
        for group, force in enumerate(system.getForces()):
            kind = type(force).__name__
            term = "dihedral" if "Torsion" in kind else "bond angle" if "Harmonic" in kind else "lj"
            energy = context.getState(getEnergy=True, groups={group}).getPotentialEnergy()
            energies[term] = energies.get(term, 0) + energy.value_in_unit(unit.kilocalorie_per_mole)
        forces = context.getState(getForces=True).getForces(asNumpy=True)
        return energies, forces.value_in_unit(unit.kilocalorie_per_mole / unit.angstrom)

    whole, forces = evaluate(1e-6)
    energies = evaluate(1e-2, charged=False)[0]
    energies["coulomb"] = whole["lj"] - energies["lj"]
    return energies, forces, None, root_mean_square(evaluate(5e-4)[1] - forces)


def root_mean_square(vectors):
    return np.sqrt((vectors**2).sum(axis=1).mean())


def main(gmx, lmp, reference):
    random = np.random.default_rng(7)
    write_mixture(random)
    write_chains(random)
    write_beads(np.random.default_rng(3))
    peers = {"gromacs": (by_gromacs, gmx), "lammps": (by_lammps, lmp)}
    peers["openmm"] = (by_openmm, Path(reference))
    expected = {}
    for name, case in yaml.safe_load((HERE / "cases.yaml").read_text()).items():
        folder = Path(tempfile.mkdtemp())
        evaluate, program = peers[next(iter(case["peer"]))]
        energies, forces, virial, *mesh_error = evaluate(case, folder, program)
        shutil.rmtree(folder)
        found = {"terms": {term: float(f"{energy:.10g}") for term, energy in energies.items()}}
        found["rms_force"] = float(f"{root_mean_square(forces):.10g}")
        stride = len(forces) // KEPT_ATOMS
        found["some_forces"] = [float(f"{f:.8g}") for f in forces[::stride][:KEPT_ATOMS].flat]
        if virial is not None:
            found["virial"] = float(f"{virial:.10g}")
        if mesh_error and mesh_error[0] > 0:
            found["usual_mesh_error"] = float(f"{mesh_error[0]:.3g}")
        expected[name] = found
    text = yaml.safe_dump(expected, default_flow_style=None, sort_keys=False, width=100)
    (HERE / "expected.yaml").write_text("# Written by generate.py.\n" + text)


if __name__ == "__main__":
    main(*sys.argv[1:])
