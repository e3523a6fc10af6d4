"""A toy protein for the tests of selections, exports, analyses and pictures.

Chain A is a helix and chain B a hairpin. With a ligand, an ion and some water, they lie across the
faces of a rhombic dodecahedron. Springs hold the shape in which each molecule is built.
"""

import itertools
from dataclasses import dataclass

import MDAnalysis
import numpy as np
import pytest
from conftest import Lockstep
from MDAnalysis.lib import distances, mdamath

CELL = np.array([44.0, 44.0, 44.0, 60.0, 60.0, 90.0])
MASSES = {"H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "Na": 22.99}
HELIX = [(-60, -45)] * 14
STRAND = [(-122, 136), (-111, 109)] * 2 + [(-122, 136)]
HAIRPIN = [*STRAND, (62, 23), (85, 21), *STRAND]
CHARGES = {"N": -0.3, "H": 0.3, "C": 0.5, "O": -0.5, "OG": -0.4, "HG": 0.4, "OH": -0.4, "HH": 0.4}
CHARGES |= {"OW": -0.82, "HW1": 0.41, "HW2": 0.41, "NA": 1}


@dataclass
class Atom:
    name: str
    residue: str
    number: int
    place: np.ndarray
    chain: str = "W"
    insertion: str = " "

    @property
    def element(self):
        return "Na" if self.name == "NA" else self.name[0]


def placed(a, b, c, length, angle, torsion):
    """The point that continues a, b, c with these internal coordinates."""
    along = (c - b) / np.linalg.norm(c - b)
    normal = np.cross(b - a, along)
    normal /= np.linalg.norm(normal)
    angle, torsion = np.radians([angle, torsion])
    aside = np.cos(torsion) * np.cross(normal, along) + np.sin(torsion) * normal
    return c + length * (np.sin(angle) * aside - np.cos(angle) * along)


def chain_of(torsions, letter, centre):
    atoms = []
    n, ca, c = np.array([[0, 0, 0], [1.46, 0, 0], [2.0, 1.42, 0]])
    for index, (phi, psi) in enumerate(torsions):
        residue = "GLY" if phi > 0 else "SER" if index % 4 == 1 else "ALA"
        own = {"N": n, "H": placed(c, ca, n, 1.01, 119, phi + 180), "CA": ca}
        if residue != "GLY":
            own["CB"] = placed(c, n, ca, 1.53, 110, -122)
        if residue == "SER":
            own["OG"] = placed(n, ca, own["CB"], 1.42, 111, -60)
            own["HG"] = placed(ca, own["CB"], own["OG"], 0.96, 108, 180)
        own |= {"C": c, "O": placed(n, ca, c, 1.23, 121, psi + 180)}
        # Chain A counts from -1, and has a residue 5 that is followed by 5A.
        number = index + 1 if letter == "B" else index - 1 - (index > 6)
        code = "A" if (letter, index) == ("A", 7) else " "
        atoms += [Atom(name, residue, number, at, letter, code) for name, at in own.items()]
        next_n = placed(n, ca, c, 1.33, 116, psi)
        next_ca = placed(ca, c, next_n, 1.46, 122, 180)
        next_phi = torsions[min(index + 1, len(torsions) - 1)][0]
        n, ca, c = next_n, next_ca, placed(c, next_n, next_ca, 1.52, 111, next_phi)
    # The chain's long axis is turned onto z.
    places = np.array([atom.place for atom in atoms])
    places -= places.mean(axis=0)
    axes = np.linalg.svd(places)[2][::-1]
    for atom, place in zip(atoms, places @ (axes * np.linalg.det(axes)).T, strict=True):
        atom.place = place + centre
    return atoms


def molecules():
    turns = np.radians(60 * np.arange(6))
    ring = 1.39 * np.column_stack([np.cos(turns), np.zeros(6), np.sin(turns)]) + [-2, 6.5, 0]
    oxygen = placed(ring[2], ring[1], ring[0], 1.36, 120, 180)
    places = [*ring, oxygen, placed(ring[1], ring[0], oxygen, 0.96, 109, 0)]
    names = ["C1", "C2", "C3", "C4", "C5", "C6", "OH", "HH"]
    found = [
        chain_of(HELIX, "A", [-5, 0, 0]),
        chain_of(HAIRPIN, "B", [5.5, 0, 0]),
        [Atom(name, "LIG", 1, at, "L") for name, at in zip(names, places, strict=True)],
        [Atom("NA", "NA", 1, np.array([0.0, -12, 0]))],
    ]
    taken = np.array([atom.place for molecule in found for atom in molecule])
    random = np.random.default_rng(1)
    for oxygen in 3.1 * np.array(list(itertools.product(range(-4, 5), range(-2, 0), range(-3, 4)))):
        if np.linalg.norm(taken - oxygen, axis=1).min() < 3.2:
            continue
        first = placed(*random.normal(size=(2, 3)), oxygen, 1, 90, 0)
        places = [oxygen, first, placed(random.normal(size=3), first, oxygen, 1, 109.47, 0)]
        named = zip(("OW", "HW1", "HW2"), places, strict=True)
        found.append([Atom(name, "SOL", len(found) - 2, at) for name, at in named])
    return found


def molecule_type(name, atoms):
    lines = ["[ moleculetype ]", f"{name} 3", "[ atoms ]"]
    residue = 0
    for index, atom in enumerate(atoms):
        residue += index == 0 or atom.name == "N"
        kind = "HP" if atom.element == "H" else f"{atom.element}X"
        charge = CHARGES.get(atom.name, 0)
        lines.append(f"{index + 1} {kind} {residue} {atom.residue} {atom.name} 1 {charge}")
    places = np.array([atom.place for atom in atoms])
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    light = np.array([atom.element == "H" for atom in atoms])
    bonded = apart < np.where(light[:, None] | light, 1.1, 1.6)
    lines.append("[ bonds ]")
    for i, j in np.argwhere(np.triu(apart < 4.5, 1)):
        kind, stiffness = (1, 2e5) if bonded[i, j] else (6, 2e4 if apart[i, j] < 2.6 else 1e3)
        lines.append(f"{i + 1} {j + 1} {kind} {apart[i, j] / 10:.5f} {stiffness}")
    return lines


DECK = """units: real
system: {file: toy.pdb, topology: toy.top, velocities: {temperature: 300}}
forces:
  - {type: topology, cutoff: 9, electrostatics: {method: dsf}}
groups:
  pocket: byres around 6 group ligand
  ligand: {select: not protein, residues: LIG}
run:
  - steps: 400
    timestep: 0.5 fs
    thermostat: {type: langevin, temperature: 300, tau: 0.1 ps}
output:
  trajectory: {every: 40, fields: [velocity, force]}
"""


def write(folder):
    """Writes toy.pdb, toy.top and toy.yaml, and returns the deck."""
    found = molecules()
    lines = ["CRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} P 1           1".format(*CELL)]
    for serial, atom in enumerate(itertools.chain(*found), 1):
        x, y, z = atom.place
        lines.append(
            f"ATOM  {serial:5}  {atom.name:<3} {atom.residue:>3} {atom.chain}{atom.number:4}"
            f"{atom.insertion}   {x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00          {atom.element:>2}"
        )
    (folder / "toy.pdb").write_text("\n".join([*lines, "END", ""]))

    lines = ["[ defaults ]", "1 2 no 1 1", "[ atomtypes ]", "HP 1 1.008 0 A 0.04 0.2"]
    for symbol, number in {"C": 6, "N": 7, "O": 8, "Na": 11}.items():
        lines.append(f"{symbol}X {number} {MASSES[symbol]} 0 A 0.31 0.5")
    names = ["helix", "hairpin", "ligand", "ion", "water"]
    for name, atoms in zip(names, found, strict=False):
        lines += molecule_type(name, atoms)
    lines += ["[ system ]", "toy", "[ molecules ]", *(f"{name} 1" for name in names[:-1])]
    (folder / "toy.top").write_text("\n".join([*lines, f"water {len(found) - 4}", ""]))
    (folder / "toy.yaml").write_text(DECK)
    return folder / "toy.yaml"


@pytest.fixture(scope="session", name="toy")
def toy_run(tmp_path_factory):
    """The folder of a finished run, beside its inputs."""
    folder = tmp_path_factory.mktemp("toy")
    Lockstep(folder)("run", write(folder), "--backend", "cpu")
    return folder / "toy.out"


def universe_of(run):
    """MDAnalysis's own reading of the inputs, with the run's frames in memory."""
    folder = run.parent
    universe = MDAnalysis.Universe(folder / "toy.pdb")
    topology = MDAnalysis.Universe(folder / "toy.top", topology_format="ITP")
    for name in ("types", "charges"):
        universe.add_TopologyAttr(name, getattr(topology.atoms, name))
    universe.atoms.masses = [MASSES[element] for element in universe.atoms.elements]
    # MDAnalysis takes the springs for bonds too.
    pairs = topology.bonds.indices
    lengths = distances.calc_bonds(*universe.atoms.positions[pairs.T])
    light = (universe.atoms.elements[pairs] == "H").any(axis=1)
    universe.add_TopologyAttr("bonds", pairs[lengths < np.where(light, 1.1, 1.6)])
    universe.load_new(run / "trajectory.h5", format="H5MD")
    universe.transfer_to_memory()
    np.testing.assert_allclose(
        mdamath.triclinic_vectors(universe.dimensions), mdamath.triclinic_vectors(CELL), atol=1e-3
    )
    return universe
