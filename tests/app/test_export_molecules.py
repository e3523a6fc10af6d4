"""MDAnalysis, SciPy and Lockstep itself read the exports for GROMACS and Amber."""

import h5md
import h5py
import MDAnalysis
import numpy as np
import peptide
import pytest
from MDAnalysis.analysis import align
from MDAnalysis.lib import distances
from MDAnalysis.lib.formats.libmdaxdr import XTCFile
from peptide import toy_run  # noqa: F401
from scipy.io import netcdf_file
from test_export import assert_same_lattice

pytestmark = pytest.mark.filterwarnings("ignore")


def exported(lockstep, path, name, *options):
    lockstep("export", path, "--output", name, *options)
    file = lockstep.folder / name
    return MDAnalysis.Universe(file.with_suffix(".pdb"), file)


def assert_same_places(found, expected, box, tolerance):
    assert distances.calc_bonds(found, expected, box).max() < tolerance


@pytest.mark.parametrize(("name", "tolerance"), [("a.xtc", 0.009), ("a.trr", 1e-4), ("a.nc", 1e-4)])
def test_a_trajectory_has_the_run_s_frames_and_its_structure_the_labels(
    lockstep, toy, name, tolerance
):
    found = exported(lockstep, toy, name, "--frames", "1::3")
    original = peptide.universe_of(toy)
    for labels in ("names", "resnames", "resids", "icodes", "chainIDs", "elements"):
        assert list(getattr(found.atoms, labels)) == list(getattr(original.atoms, labels))
    assert set(map(tuple, found.bonds.indices)) == set(map(tuple, original.bonds.indices))
    run = h5md.Run(toy)
    for index, frame in zip(range(1, 11, 3), found.trajectory, strict=True):
        assert frame.time == pytest.approx(0.02 * index)
        assert name == "a.nc" or frame.data["step"] == 40 * index
        np.testing.assert_allclose(frame.dimensions, peptide.CELL, atol=1e-4)
        assert np.abs(frame.positions - run.position[index]).max() < tolerance
        if name != "a.xtc":
            np.testing.assert_allclose(frame.velocities, 1e3 * run.velocity[index], rtol=1e-5)
            np.testing.assert_allclose(frame.forces, 4.184 * run.force[index], rtol=1e-5)


def test_metal_units_are_converted(lockstep, toy):
    keys = {"units": "metal", "run__0__steps": 40}
    lockstep("run", toy.parent / "toy.yaml", "--backend", "cpu", "--output", "metal", **keys)
    original = MDAnalysis.Universe(
        toy.parent / "toy.pdb", lockstep.folder / "metal/trajectory.h5", format="H5MD"
    )
    expected = original.trajectory[1]
    for name in ("a.trr", "a.nc"):
        frame = exported(lockstep, "metal", name).trajectory[1]
        assert frame.time == pytest.approx(0.02)
        np.testing.assert_allclose(frame.velocities, expected.velocities, rtol=1e-5)
        np.testing.assert_allclose(frame.forces, expected.forces, rtol=1e-5)


@pytest.mark.parametrize(
    ("atoms", "step", "width", "decimals"),
    [(9, 1, 30, 3), (10, 1, 30, 3), (3000, 0, 30, 3), (3000, 0.02, 5, 1), (3000, 1, 400, 6)],
)
def test_xtc_compression_keeps_every_digit(lockstep, atoms, step, width, decimals):
    """Stretches of chain with all sizes of step lie between scattered atoms, on both sides of 0."""
    random = np.random.default_rng(atoms)
    sizes = step * np.repeat(random.choice([0.03, 1, 10], 5), 700)[:atoms, None]
    walk = np.cumsum(sizes * random.normal(size=(3, atoms, 3)), axis=1)
    scattered = random.uniform(-width / 2, width / 2, walk.shape) * (
        random.random((atoms, 1)) < 0.1
    )
    h5md.write(lockstep.folder / "walk.h5", walk + scattered)
    lockstep("export", "walk.h5", "--output", "a.xtc", "--decimals", decimals)
    with XTCFile(str(lockstep.folder / "a.xtc")) as file:
        found = np.array([frame.x for frame in file])
    expected = (walk + scattered) / 10
    np.testing.assert_allclose(found, expected.round(decimals if atoms > 9 else 9), 3e-7, 1e-9)


def test_xtc_is_as_small_as_mdanalysis_s(lockstep, toy):
    universe = exported(lockstep, toy, "a.xtc", "--whole")
    universe.atoms.write(lockstep.folder / "theirs.xtc", frames="all")
    ours, theirs = ((lockstep.folder / name).stat().st_size for name in ("a.xtc", "theirs.xtc"))
    assert ours < 1.03 * theirs


def test_gromacs_gets_a_reduced_lower_triangular_box(lockstep):
    edges = np.array([[0, 20.0, 0], [0, 35, 21], [-22, -14, 33]])
    positions = np.random.default_rng(0).random((1, 12, 3)) @ edges
    h5md.write(lockstep.folder / "tilted.h5", positions, edges)
    lockstep("export", "tilted.h5", "--output", "a.xtc", "--decimals", 5)
    with XTCFile(str(lockstep.folder / "a.xtc")) as file:
        frame = file.read()
    box = 10 * frame.box
    assert not np.triu(box, 1).any() and (np.diag(box) > 0).all()
    assert (np.abs(np.tril(box, -1)) <= np.diag(box) / 2).all()
    turn = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])
    assert_same_lattice(box, edges @ turn)
    laps = (10 * frame.x - positions[0] @ turn) @ np.linalg.inv(box)
    np.testing.assert_allclose(laps, laps.round(), atol=1e-4)


@pytest.mark.parametrize("name", ["a.gro", "a.rst7", "a.ncrst"])
def test_a_run_starts_again_from_a_restart(lockstep, toy, name):
    lockstep("export", toy, "--output", name, *(["--decimals", 6] if name == "a.gro" else []))
    deck = lockstep.folder / "again.yaml"
    text = (toy.parent / "toy.yaml").read_text().replace(", velocities: {temperature: 300}", "")
    deck.write_text(text.replace("toy.top", str(toy.parent / "toy.top")))
    found, expected = (
        lockstep.json("energy", deck, "--backend", "cpu", system__file=file)
        for file in (lockstep.folder / name, toy / "checkpoint.h5")
    )
    assert found["potential"] == pytest.approx(expected["potential"], abs=0.01)
    assert found["kinetic"] == pytest.approx(expected["kinetic"], rel=1e-5)


def test_other_readers_take_the_restarts(lockstep, toy):
    original = peptide.universe_of(toy)
    last = original.trajectory[-1]
    velocities = 1e3 * h5md.Run(toy).velocity[-1]
    for name in ("a.gro", "a.rst7", "a.ncrst"):
        lockstep("export", toy, "--output", name)
    gro = MDAnalysis.Universe(lockstep.folder / "a.gro")
    for labels in ("names", "resnames"):
        assert list(getattr(gro.atoms, labels)) == list(getattr(original.atoms, labels))
    # MDAnalysis takes a residue 0 for one whose number has wrapped around.
    assert not ((gro.atoms.resids - original.atoms.resids) % 100000).any()
    assert_same_places(gro.atoms.positions, last.positions, last.dimensions, 0.009)
    np.testing.assert_allclose(gro.atoms.velocities, velocities, atol=6e-4)
    np.testing.assert_allclose(gro.dimensions, peptide.CELL, atol=1e-3)
    assert "t= 0.20000 step= 400\n" in (lockstep.folder / "a.gro").read_text()

    amber = MDAnalysis.Universe(toy.parent / "toy.pdb", lockstep.folder / "a.rst7", format="RESTRT")
    assert amber.trajectory.time == pytest.approx(0.2)
    assert_same_places(amber.atoms.positions, last.positions, last.dimensions, 1e-4)
    assert distances.calc_bonds(*amber.atoms.positions[original.bonds.indices.T]).max() < 1.8
    with netcdf_file(lockstep.folder / "a.ncrst", mmap=False, maskandscale=True) as file:
        assert (file.Conventions, file.version_byte) == (b"AMBERRESTART", 2)
        np.testing.assert_allclose(file.variables["coordinates"][:], amber.atoms.positions, 0, 1e-5)
        np.testing.assert_allclose(file.variables["velocities"][:], velocities, rtol=1e-5)


def test_centring_joins_the_chains_and_wraps_the_rest_around_them(lockstep, toy):
    found = exported(lockstep, toy, "a.trr", "--center", "protein")
    original = peptide.universe_of(toy)
    found.atoms.masses = original.atoms.masses
    built = MDAnalysis.Universe(toy.parent / "toy.pdb").atoms.positions
    for frame, before in zip(found.trajectory, original.trajectory, strict=True):
        middle = frame.triclinic_dimensions.sum(axis=0) / 2
        np.testing.assert_allclose(found.select_atoms("protein").center_of_mass(), middle, 1e-5)
        moved = before.positions + frame.positions[0] - before.positions[0]
        assert_same_places(frame.positions, moved, frame.dimensions, 1e-3)
        # All molecules were built close to the protein.
        assert np.ptp(frame.positions - built, axis=0).max() < 8


def test_a_fit_is_mdanalysis_s_and_turns_velocities(lockstep, toy):
    centred = exported(lockstep, toy, "centred.trr", "--center", "backbone")
    options = ("--fit", "backbone", "--reference-frame", "-1", "--select", "not water")
    fitted = exported(lockstep, toy, "fitted.trr", *options)
    backbone, solute = centred.select_atoms("backbone"), centred.select_atoms("not water")
    centred.trajectory[-1]
    target = backbone.positions
    for frame, _ in zip(fitted.trajectory, centred.trajectory, strict=True):
        turn, _ = align.rotation_matrix(
            backbone.positions - backbone.centroid(), target - target.mean(0)
        )
        expected = (solute.positions - backbone.centroid()) @ turn.T + target.mean(0)
        np.testing.assert_allclose(frame.positions, expected, atol=2e-4)
        np.testing.assert_allclose(frame.velocities, solute.velocities @ turn.T, atol=1e-3)
        np.testing.assert_allclose(frame.forces, solute.forces @ turn.T, atol=1e-2)


def test_a_membrane_is_centred_only_along_its_normal(lockstep):
    random = np.random.default_rng(2)
    slab = random.random((2, 900, 3)) * [30, 30, 24] - [0, 0, 14]
    h5md.write(lockstep.folder / "slab.h5", slab % [30, 30, 40], np.array([30, 30, 40.0]))
    found = exported(lockstep, "slab.h5", "a.trr", "--center", "all")
    for frame, given in zip(found.trajectory, slab, strict=True):
        np.testing.assert_allclose(
            frame.positions, given + [0, 0, 20 - given[:, 2].mean()], 0, 1e-4
        )
    assert "fill the box" in lockstep("export", "slab.h5", "--fit", "all", status=2).stderr


def test_a_virtual_site_stays_with_its_parents(lockstep):
    """The site comes first, as in Martini's cholesterol, so the atom before it is another's."""
    (lockstep.folder / "two.top").write_text(
        "[ defaults ]\n1 2\n[ atomtypes ]\nA 12 0 A 0.3 0.1\nV 0 0 V 0 0\n[ moleculetype ]\nM 1\n"
        "[ atoms ]\n1 V 1 M V 1 0\n2 A 1 M A 1 0\n3 A 1 M B 1 0\n[ bonds ]\n2 3 1 0.2 1000\n"
        "[ virtual_sites2 ]\n1 2 3 1 0.5\n[ system ]\ntwo\n[ molecules ]\nM 2\n"
    )
    places = [0.1, 0, 0.2, 2.1, 2, 2.2]
    atoms = [
        f"{1 + n // 3:5}M    {'VAB'[n % 3]:>5}{n + 1:5}{x:8.3f}   1.000   1.000"
        for n, x in enumerate(places)
    ]
    (lockstep.folder / "two.gro").write_text("\n".join(["two", "6", *atoms, "3 3 3", ""]))
    (lockstep.folder / "two.yaml").write_text(
        "units: real\nsystem: {file: two.gro, topology: two.top}\n"
        "forces: [{type: topology, cutoff: 8}]\nrun: [{steps: 1, timestep: 1}]\n"
        "output: {trajectory: {every: 1}}\n"
    )
    lockstep("run", "two.yaml", "--backend", "cpu")
    found = exported(lockstep, "two.out", "a.trr", "--whole")
    np.testing.assert_allclose(found.atoms.positions[:, 0], 10 * np.array(places), atol=1e-3)


def test_segments_reach_the_structure(lockstep, toy):
    path = lockstep.folder / "segments.h5"
    path.write_bytes((toy / "trajectory.h5").read_bytes())
    with h5py.File(path, "a") as file:
        labels = file["parameters/lockstep/labels"]
        labels["segment"] = np.char.add(b"PRO", labels["chain"][:].astype("S1"))
    found = exported(lockstep, path, "a.xtc", "--select", "segid PRO[BL]")
    assert list(found.segments.segids) == ["PROB", "PROL"]


def test_only_earlier_exports_are_replaced(lockstep, toy):
    names = ("a.xtc", "a.trr", "a.dcd", "a.nc", "a.gro", "a.rst7")
    for name in names * 2:
        lockstep("export", toy, "--frames", ":2", "--output", name)
    with (lockstep.folder / "a.xtc").open("ab") as file:
        file.write(b"more frames")
    (lockstep.folder / "a.gro").write_text("mine")
    (lockstep.folder / "b.pdb").write_text("mine")
    for name in ("a.xtc", "a.gro", "b.trr"):
        assert "--overwrite" in lockstep("export", toy, "--output", name, status=2).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--decimals", "4"), "is for .xtc and .gro"),
        (("--fit", "name NA"), "at least three atoms"),
        (("--center", "resname X"), "--center: 'resname X' selects no atom"),
        (("--fit", "protein", "--reference-frame", "11"), "from 0 to 10"),
        (("--fit", "protein", "--reference", "nve"), "must have the atoms of"),
        (("--center", "protein", "--unwrap"), "excludes"),
        (("--mass-weighted",), "requires --fit"),
    ],
)
def test_bad_options_are_refused(lockstep, toy, options, cause):
    assert cause in lockstep("export", toy, "-o", "a.trr", *options, status=2).stderr
    assert not list(lockstep.folder.iterdir())
