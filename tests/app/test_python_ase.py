"""lockstep.ase.Lockstep."""

import copy

import ase.io
import numpy as np
import pytest
from ase import Atoms, units
from ase.build import bulk, fcc111
from ase.calculators.eam import EAM
from ase.calculators.lj import LennardJones
from ase.cluster import Icosahedron
from ase.eos import calculate_eos
from ase.filters import FrechetCellFilter
from ase.optimize import BFGS, FIRE
from conftest import ROOT
from lockstep import InputError
from lockstep.ase import Lockstep

POTENTIALS = ROOT / "inputs/potentials"
ALLOY = {"type": "eam", "file": POTENTIALS / "CuNi.eam.alloy"}
SILICON = {"type": "sw", "file": POTENTIALS / "Si.sw"}


def lennard_jones(epsilon, sigma, cutoff):
    coefficients = {"default": {"epsilon": epsilon, "sigma": sigma}}
    return {"type": "lj", "cutoff": cutoff, "truncation": "shift", "coefficients": coefficients}


def test_it_agrees_with_ases_own_potential_through_every_kind_of_change():
    ours = Lockstep(lennard_jones("10 meV", 3.4, 8), units="real", backend="cpu")
    theirs = LennardJones(epsilon=0.01, sigma=3.4, rc=8)
    atoms = bulk("Ar", "fcc", a=5.3) * (2, 1, 1)
    for change in (
        lambda: atoms.rattle(0.2, seed=1),
        lambda: atoms.rattle(0.1, seed=2),
        lambda: atoms.set_cell(atoms.cell @ np.diag([1.01, 1, 0.99])),
        lambda: atoms.set_cell(atoms.cell * 0.88, scale_atoms=True),
        lambda: atoms.rotate(40, "x", rotate_cell=True),
        lambda: atoms.set_pbc([True, False, True]),
        lambda: atoms.translate(100),
        lambda: atoms.append(atoms[0]) or atoms.positions[-1].__iadd__(atoms.cell[1]),
    ):
        change()
        for name in ("energy", "forces", "stress"):
            expected = theirs.get_property(name, atoms)
            tolerance = 2e-5 * np.abs(expected).max() + (1e-6 if name == "forces" else 0)
            assert ours.get_property(name, atoms) == pytest.approx(expected, abs=tolerance)


def test_a_surface_relaxes_to_where_ases_eam_has_no_force():
    slab = fcc111("Cu", (1, 1, 5), vacuum=8)
    slab.symbols[2] = "Ni"
    slab.calc = Lockstep(ALLOY, backend="cpu")
    assert BFGS(slab, logfile=None).run(fmax=1e-3, steps=50)
    energy = slab.get_potential_energy()
    slab.calc = EAM(potential=str(ALLOY["file"]))
    assert slab.get_potential_energy() == pytest.approx(energy, abs=1e-4)
    assert np.abs(slab.get_forces()).max() < 2e-3


def test_a_cluster_with_no_cell_finds_the_known_minimum():
    cluster = Icosahedron("Ar", 2, latticeconstant=1.7)
    cluster.rattle(0.02, seed=1)
    cluster.calc = Lockstep(lennard_jones(1, 1, 30), units="lj", backend="cpu")
    assert FIRE(cluster, logfile=None).run(fmax=1e-3, steps=500)
    assert cluster.get_potential_energy() == pytest.approx(-44.326801, abs=1e-4)


def test_a_primitive_cell_of_silicon_has_stillinger_and_webers_constants():
    """The lattice constant is 5.431 A, the cohesive energy 4.3366 eV and the modulus 101.4 GPa."""
    crystal = bulk("Si", a=5.6)
    crystal.set_cell(crystal.cell @ [[1, 0.03, 0], [0, 1, 0], [0, 0, 0.97]], scale_atoms=True)
    crystal.calc = Lockstep(SILICON, backend="cpu")
    assert BFGS(FrechetCellFilter(crystal), logfile=None).run(fmax=2e-4, steps=100)
    assert crystal.cell.cellpar() == pytest.approx([5.431 / 2**0.5] * 3 + [60] * 3, rel=3e-4)
    volume, energy, modulus = calculate_eos(crystal, npoints=7, eps=0.03).fit()
    assert (volume, energy) == pytest.approx((5.431**3 / 4, -2 * 4.3366), rel=1e-4)
    assert modulus / units.GPa == pytest.approx(101.4, abs=0.3)


def test_rock_salt_has_madelungs_energy():
    crystal = bulk("NaCl", "rocksalt", a=5.64)
    coulomb = {"type": "coulomb", "cutoff": 9, "tolerance": 1e-6}
    crystal.calc = Lockstep(coulomb, charges={"Na": 1, "Cl": -1}, backend="cpu")
    assert crystal.get_potential_energy() == pytest.approx(-1.747565 * 14.399645 / 2.82, rel=1e-5)


def test_one_calculator_serves_each_pure_phase():
    coefficients = {"Ar": {"epsilon": 1, "sigma": 1}, "Kr": {"epsilon": 3, "sigma": 1}}
    entries = [
        {"type": "lj", "cutoff": 3, "coefficients": coefficients},
        {"type": "soft", "cutoff": 3, "coefficients": {"Ar Kr": {"a": 1}}},
    ]
    calculator = Lockstep(entries, units="lj", charges={"Kr": 0}, backend="cpu")
    for name, depth in (("Ar2", 1), ("Kr2", 3)):
        pair = Atoms(name, [[0, 0, 0], [0, 0, 2 ** (1 / 6)]], calculator=calculator)
        assert pair.get_potential_energy() == pytest.approx(-depth)


def test_atoms_with_a_used_calculator_can_be_copied_and_written(tmp_path, monkeypatch):
    monkeypatch.chdir(POTENTIALS)
    crystal = bulk("Si")
    crystal.calc = Lockstep({**SILICON, "file": SILICON["file"].relative_to(POTENTIALS)})
    energy = crystal.get_potential_energy()
    monkeypatch.chdir(tmp_path)
    ase.io.write("one.traj", crystal)
    assert ase.io.read("one.traj").get_potential_energy() == energy
    twin = copy.deepcopy(crystal)
    twin.translate(1)
    assert twin.get_potential_energy() == pytest.approx(energy)
    for wrong in (lambda: Lockstep(SILICON, unit="real"), lambda: twin.calc.set(unit="real")):
        with pytest.raises(TypeError, match="unit"):
            wrong()


def test_a_change_of_parameters_counts_and_errors_name_their_cause():
    pair = Atoms("Ar2", [[0, 0, 0], [0, 0, 2 ** (1 / 6)]])
    pair.calc = Lockstep(lennard_jones(1, 1, 30), units="lj", backend="cpu")
    assert pair.get_potential_energy() == pytest.approx(-1)
    pair.calc.set(forces=lennard_jones(2, 1, 30))
    assert pair.get_potential_energy() == pytest.approx(-2)
    pair.calc = Lockstep(SILICON, backend="cpu")
    with pytest.raises(InputError, match="Ar"):
        pair.get_potential_energy()
    pair.pbc = True
    with pytest.raises(InputError, match="no cell vector"):
        pair.get_potential_energy()
