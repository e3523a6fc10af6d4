import ase.io
import h5py
import MDAnalysis
import numpy as np
import pytest
from conftest import ROOT

BRINE = ROOT / "tests/decks/protocols/brine.yaml"
AMINES = ROOT / "tests/decks/protocols/amines.yaml"
CPU = ("--backend", "cpu")


@pytest.mark.parametrize("deck", [BRINE, AMINES])
def test_a_stopped_run_resumes_exactly(lockstep, deck):
    whole = lockstep.json("run", deck, *CPU, "--output", "whole")
    lockstep("run", deck, *CPU, "--output", "parts", "--stop-at", "63")
    parts = lockstep.json("run", deck, *CPU, "--output", "parts", "--resume")
    assert parts["state_hash"] == whole["state_hash"]
    rows = [(lockstep.folder / name / "thermo.csv").read_text() for name in ("whole", "parts")]
    assert rows[0] == rows[1]


def test_a_resume_refuses_another_topology(lockstep):
    folder = ROOT / "tests/data/molecules"
    text = (folder / "mixture.top").read_text()
    top = lockstep.folder / "own.top"
    top.write_text(text)
    keys = {"system__topology": top, "system__include": folder}
    lockstep("run", AMINES, *CPU, "--stop-at", "10", **keys)
    top.write_text(text.replace("270000", "270001"))
    refused = lockstep("run", AMINES, *CPU, "--resume", status=2, **keys)
    assert "the topology is not the one" in refused.stderr


def test_a_new_run_starts_from_a_checkpoint_and_the_topology(lockstep):
    lockstep("run", AMINES, *CPU)
    last = np.genfromtxt(lockstep.folder / "amines.out/thermo.csv", delimiter=",", names=True)[-1]
    found = lockstep.json(
        "energy", AMINES, *CPU, system__file=lockstep.folder / "amines.out/checkpoint.h5"
    )
    assert found["kinetic"] == pytest.approx(last["kinetic"], rel=1e-6)
    assert set(found["terms"]) >= {"lj", "coulomb", "bond", "angle", "dihedral", "cmap", "lj14"}


def test_names_and_bonds_reach_the_trajectory_and_a_whole_export(lockstep):
    lockstep("run", AMINES, *CPU)
    with h5py.File(lockstep.folder / "amines.out/trajectory.h5") as file:
        bonds = file["connectivity/bonds"]
        assert file[bonds.attrs["particles_group"]].name == "/particles/trajectory"
        assert bonds.shape == (4 * 10 + 40 * 2, 2)
        assert file["particles/trajectory/charge"][:].sum() == pytest.approx(1)

    def longest_bond(*options):
        lockstep("export", "amines.out", "--output", "all.pdb", *options)
        universe = MDAnalysis.Universe(lockstep.folder / "all.pdb")
        assert list(universe.atoms.names[3:6]) == ["C4", "N5", "C6"]
        assert list(universe.atoms.resnames[3:6]) == ["ONE", "TWO", "TWO"]
        assert list(universe.atoms.elements[3:6]) == ["C", "N", "C"]
        return universe.bonds.values(pbc=False).max()

    assert longest_bond() > 10
    assert longest_bond("--whole") < 1.8


def test_an_xyz_export_has_the_elements_and_reads_back(lockstep):
    lockstep("run", AMINES, *CPU)
    lockstep("export", "amines.out", "--output", "all.xyz")
    symbols = ase.io.read(lockstep.folder / "all.xyz").get_chemical_symbols()
    assert "".join(symbols[:11] + symbols[44:48]) == "CCCCNCCHHHH" + "OHHX"
    energies = [
        lockstep.json("energy", AMINES, *CPU, system__file=lockstep.folder / name)["potential"]
        for name in ("all.xyz", "amines.out/checkpoint.h5")
    ]
    assert energies[0] == pytest.approx(energies[1], rel=1e-4)


@pytest.mark.parametrize(("name", "count"), [("solute", 45), ("TWO", 16), ("O", 40), ("CB", 12)])
def test_atoms_are_chosen_by_species_element_or_residue(lockstep, name, count):
    lockstep("export", AMINES, "--species", name, "--output", "some.xyz")
    assert len(ase.io.read(lockstep.folder / "some.xyz")) == count
