"""The analyses of molecules agree with MDAnalysis, which is given whole molecules."""

import csv
from collections import Counter

import h5md
import MDAnalysis
import numpy as np
import peptide
import pytest
from MDAnalysis.analysis import align, rms
from MDAnalysis.analysis.hydrogenbonds import HydrogenBondAnalysis
from MDAnalysis.lib.distances import minimize_vectors
from peptide import toy_run  # noqa: F401
from scipy.spatial.transform import Rotation

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def whole(toy):
    """The run is short, so each atom's image is the one nearest to where it was built."""
    built = MDAnalysis.Universe(toy.parent / "toy.pdb").atoms.positions
    universe = peptide.universe_of(toy)
    for frame in universe.trajectory:
        frame.positions = built + minimize_vectors(frame.positions - built, frame.dimensions)
    return universe


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_rmsd(lockstep, toy, whole):
    places = whole.trajectory.timeseries(whole.select_atoms("name CA"), order="fac")
    found, table = lockstep.analyze("rmsd", toy)
    expected = rms.RMSD(whole, select="protein").run().results.rmsd[:, 2]
    np.testing.assert_allclose(table["rmsd"], expected, atol=1e-5)
    np.testing.assert_allclose(table["time"], 20 * np.arange(11))
    assert found["rmsd"] == pytest.approx(expected.mean(), abs=1e-5)
    assert (found["atoms"], found["units"]["rmsd"]) == (len(whole.select_atoms("protein")), "Å")
    assert (lockstep.folder / "table.png").exists()

    options = ("--fit", "backbone", "--select", "resname LIG", "--reference-frame", "4")
    _, table = lockstep.analyze("rmsd", toy, *options, "--mass-weighted")
    keys = {"groupselections": ["resname LIG"], "weights_groupselections": ["mass"]}
    theirs = rms.RMSD(whole, select="backbone", ref_frame=4, weights="mass", **keys).run()
    np.testing.assert_allclose(table["rmsd_fit"], theirs.results.rmsd[:, 2], atol=1e-5)
    np.testing.assert_allclose(table["rmsd"], theirs.results.rmsd[:, 3], atol=1e-5)

    options = ("--frames", "5:", "--reference", toy.parent / "toy.yaml", "--no-fit")
    _, table = lockstep.analyze("rmsd", toy, "--select", "name CA", *options)
    np.testing.assert_allclose(table["rmsd"], [rms.rmsd(x, places[0]) for x in places[5:]], 0, 1e-5)


def test_a_fit_undoes_any_rotation_and_no_reflection(lockstep):
    shape = np.random.default_rng(3).normal(size=(20, 3)) * [1, 2, 3]
    turned = [turn.apply(shape) + 7 for turn in Rotation.random(4, 1)]
    h5md.write(lockstep.folder / "a.h5", [shape, *turned, shape * [-1, 1, 1]])
    _, table = lockstep.analyze("rmsd", "a.h5")
    assert table["rmsd"][:-1].max() < 1e-9
    assert table["rmsd"][-1] == pytest.approx(rms.rmsd(shape, -shape, superposition=True), 1e-5)


def test_rmsf(lockstep, toy, whole):
    align.AlignTraj(whole, whole.copy(), select="name CA", ref_frame=0, in_memory=True).run()
    options = ("--fit", "name CA", "--per-residue", "--reference-frame", "0")
    _, table = lockstep.analyze("rmsf", toy, *options)
    protein = whole.select_atoms("protein")
    squares = rms.RMSF(protein).run().results.rmsf ** 2
    expected = [np.sqrt(squares[residue.atoms.ix].mean()) for residue in protein.residues]
    np.testing.assert_allclose(table["rmsf"], expected, atol=1e-5)

    mean = align.AverageStructure(whole, whole, select="name CA", ref_frame=0).run()
    align.AlignTraj(whole, mean.results.universe, select="name CA", in_memory=True).run()
    expected = rms.RMSF(whole.select_atoms("name CA")).run().results.rmsf
    _, table = lockstep.analyze("rmsf", toy, "--select", "name CA")
    np.testing.assert_allclose(table["rmsf"], expected, atol=1e-5)
    np.testing.assert_allclose(table["b_factor"], 8 * np.pi**2 / 3 * expected**2, rtol=1e-3)
    row = rows_of(lockstep.folder / "table.csv")[7]
    assert [row[key] for key in ("name", "resname", "resid", "chain")] == ["CA", "ALA", "5A", "A"]


def test_the_atoms_of_a_crystal_are_followed_across_the_faces(lockstep):
    sites = np.mgrid[:5, :5, :5].reshape(3, -1).T * 2.0
    paths = sites + 0.1 * np.random.default_rng(4).normal(size=(8, 125, 3))
    h5md.write(lockstep.folder / "a.h5", paths % 10, np.full(3, 10.0))
    _, table = lockstep.analyze("rmsf", "a.h5", "--no-fit")
    np.testing.assert_allclose(table["rmsf"], np.sqrt(paths.var(axis=0).sum(axis=1)), rtol=1e-8)
    assert "fill the box" in lockstep("analyze", "gyration", "a.h5", status=2).stderr


def test_gyration(lockstep, toy, whole):
    protein = whole.select_atoms("protein")
    _, table = lockstep.analyze("gyration", toy)
    _, apart = lockstep.analyze("gyration", toy, "--select", "protein", "--per-molecule")
    for row, each, _ in zip(table, apart, whole.trajectory, strict=True):
        assert row["gyration"] == pytest.approx(protein.radius_of_gyration(), abs=1e-5)
        parts = [row[f"gyration_{n}"] ** 2 for n in (3, 2, 1)]
        np.testing.assert_allclose(parts, protein.gyration_moments(), rtol=1e-5)
        radii = [chain.radius_of_gyration() for chain in protein.fragments]
        assert each["gyration"] == pytest.approx(np.sqrt(np.mean(np.square(radii))), abs=1e-5)


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ((), {}),
        (
            ("--select", "protein", "--with", "water", "--distance", "4.2", "--angle", "110"),
            {"between": ["protein", "water"], "d_a_cutoff": 4.2, "d_h_a_angle_cutoff": 110},
        ),
        (
            ("--donors", "name N", "--acceptors", "name O", "--distance", "3.5"),
            {"hydrogens_sel": "name H", "acceptors_sel": "name O", "d_a_cutoff": 3.5},
        ),
    ],
)
def test_hydrogen_bonds(lockstep, toy, options, keys):
    found, table = lockstep.analyze("hbonds", toy, *options, "--pairs", "pairs.csv")
    usual = {"hydrogens_sel": "element H", "acceptors_sel": "element N O"}
    theirs = HydrogenBondAnalysis(peptide.universe_of(toy), **(usual | keys)).run()
    assert list(table["hbonds"]) == list(theirs.count_by_time())
    assert found["hbonds"] > 2
    bonds = theirs.results.hbonds
    rows = rows_of(lockstep.folder / "pairs.csv")
    atoms = [tuple(int(row[key]) - 1 for key in ("donor", "hydrogen", "acceptor")) for row in rows]
    counts = {
        key: round(11 * float(row["occupancy"])) for key, row in zip(atoms, rows, strict=True)
    }
    assert counts == Counter(map(tuple, bonds[:, 1:4].astype(int)))
    first = bonds[(bonds[:, 1:4] == atoms[0]).all(axis=1), 4:].mean(axis=0)
    np.testing.assert_allclose([float(rows[0]["distance"]), float(rows[0]["angle"])], first, 1e-5)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("rmsd", "--select", "name NA"), "at least three atoms"),
        (("rmsf", "--frame", "0"), "at least two frames"),
        (("hbonds", "--select", "name CA"), "no chosen atom is a donor"),
        (("hbonds", "--distance", "30"), "half the width"),
        (("hbonds", "--output", "a.csv", "--pairs", "./a.csv"), "different names"),
    ],
)
def test_what_cannot_be_measured_is_refused(lockstep, toy, words, cause):
    assert cause in lockstep("analyze", words[0], toy, *words[1:], status=2).stderr


@pytest.mark.parametrize("kind", ["rdf", "sq"])
def test_virtual_sites_count_only_if_they_are_chosen(lockstep, kind):
    run = lockstep.root / "tests/data/release-0.2.0/windows/0000"
    usual, real, everything = (
        lockstep.analyze(kind, run, *words)[1]
        for words in ([], ["--species", "O,H,O~,H~"], ["--select", "all"])
    )
    assert usual.tobytes() == real.tobytes()
    assert len(everything.dtype.names) > len(usual.dtype.names)
