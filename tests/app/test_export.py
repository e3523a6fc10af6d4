"""VTK, ASE or MDAnalysis reads each export back. The mixture's cell is turned and left-handed."""

import signal
import subprocess
from xml.etree import ElementTree

import ase.io
import h5md
import h5py
import MDAnalysis
import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

pytestmark = pytest.mark.filterwarnings(
    "ignore::UserWarning", "ignore::DeprecationWarning", "ignore::PendingDeprecationWarning"
)


def polydata(path):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def turn_onto(positions, original, tolerance):
    """The rotation that takes the one to the other. It must be no mirror."""
    turn = np.linalg.lstsq(original, positions, rcond=None)[0]
    np.testing.assert_allclose(original @ turn, positions, atol=tolerance)
    np.testing.assert_allclose(turn @ turn.T, np.eye(3), atol=tolerance)
    assert np.linalg.det(turn) > 0
    return turn


def assert_same_lattice(cell, edges):
    multiples = cell @ np.linalg.inv(edges)
    np.testing.assert_allclose(multiples, multiples.round(), atol=1e-3)
    assert abs(np.linalg.det(multiples.round())) == pytest.approx(1)


def test_vtk(lockstep, mixture):
    lockstep("export", mixture.folder, "--frames", "2::10", "--species", "B", "--output", "a&b.pvd")
    entries = ElementTree.parse(lockstep.folder / "a&b.pvd").findall(".//DataSet")
    np.testing.assert_allclose(
        [float(entry.get("timestep")) for entry in entries], mixture.time[2::10]
    )
    kept = mixture.names == "B"
    for frame, entry in zip(range(2, 99, 10), entries, strict=False):
        data = polydata(lockstep.folder / entry.get("file"))
        np.testing.assert_array_equal(
            vtk_to_numpy(data.GetPoints().GetData()), mixture.position[frame, kept]
        )
        for name in ("velocity", "force", "energy"):
            np.testing.assert_array_equal(
                vtk_to_numpy(data.GetPointData().GetArray(name)),
                getattr(mixture, name)[frame, kept],
            )
        np.testing.assert_array_equal(
            vtk_to_numpy(data.GetPointData().GetArray("index")), np.flatnonzero(kept)
        )
        np.testing.assert_array_equal(
            vtk_to_numpy(data.GetFieldData().GetArray("box")), mixture.edges
        )
    lockstep("export", mixture.folder, "--unwrap", "--output", "last.vtp")
    points = vtk_to_numpy(polydata(lockstep.folder / "last.vtp").GetPoints().GetData())
    np.testing.assert_allclose(points, mixture.unwrapped[-1], atol=1e-5)


def test_extended_xyz_goes_to_ase_and_back_into_a_deck(lockstep, mixture):
    assert lockstep.json("export", mixture.folder, "--frames", "-3:")["files"] == [
        "mixture-export.xyz"
    ]
    frames = ase.io.read(lockstep.folder / "mixture-export.xyz", ":")
    np.testing.assert_allclose(
        [atoms.positions for atoms in frames], mixture.position[-3:], atol=1e-8
    )
    np.testing.assert_array_equal(frames[-1].cell, mixture.edges)
    np.testing.assert_array_equal(frames[-1].numbers, np.where(mixture.names == "A", 1, 2))
    np.testing.assert_allclose(frames[-1].get_forces(), mixture.force[-1], rtol=1e-8)
    np.testing.assert_allclose(frames[-1].get_masses(), mixture.mass, rtol=1e-7)
    found = lockstep.json(
        "energy", "mixture", system=f"{{file: {lockstep.folder}/mixture-export.xyz}}"
    )
    assert found["potential"] == pytest.approx(mixture.energy[-1].sum(), rel=1e-5)
    assert found["kinetic"] == pytest.approx(
        (mixture.mass[:, None] * mixture.velocity[-1] ** 2).sum() / 2
    )


def test_forces_of_a_metal_run_are_exported_in_electronvolts(lockstep):
    coefficients = "{Ar: {epsilon: 0.01, sigma: 3.4}, Kr: {epsilon: 0.02, sigma: 3.6}}"
    settings = {
        "units": "metal",
        "forces__0__coefficients": coefficients,
        "run": "[{steps: 0, timestep: 1 fs}]",
    }
    lockstep("run", "stages", "--backend", "cpu", **settings)
    lockstep("energy", "stages", "--backend", "cpu", "--forces", "f.txt", **settings)
    lockstep("export", "stages.out")
    atoms = ase.io.read(lockstep.folder / "stages-export.xyz")
    np.testing.assert_allclose(atoms.get_forces(), np.loadtxt(lockstep.folder / "f.txt"), atol=1e-7)
    assert atoms.get_chemical_formula() == "Ar108Kr36"


def test_dcd_and_pdb(lockstep, mixture):
    lockstep("export", mixture.folder, "--frames", "4::5", "--unwrap", "--output", "m.dcd")
    universe = MDAnalysis.Universe(lockstep.folder / "m.pdb", lockstep.folder / "m.dcd")
    assert list(universe.atoms.names) == list(mixture.names)
    np.testing.assert_allclose(
        [frame.time for frame in universe.trajectory], mixture.time[4::5], rtol=1e-6
    )
    for frame, original in zip(universe.trajectory, mixture.unwrapped[4::5], strict=True):
        turn = turn_onto(frame.positions, original, 1e-5)
        assert_same_lattice(frame.triclinic_dimensions, mixture.edges @ turn)
    first = MDAnalysis.Universe(lockstep.folder / "m.pdb")
    np.testing.assert_allclose(first.atoms.positions, universe.trajectory[0].positions, atol=6e-4)
    np.testing.assert_allclose(first.dimensions, universe.dimensions, atol=6e-3)

    lockstep("export", mixture.folder, "--frame", 4, "--output", "m.dcd")
    wrapped = MDAnalysis.Universe(lockstep.folder / "m.pdb", lockstep.folder / "m.dcd").trajectory[
        0
    ]
    to_fractions = np.linalg.inv(wrapped.triclinic_dimensions)
    assert np.abs(wrapped.positions @ to_fractions - 0.5).max() < 0.5001
    laps = (wrapped.positions - universe.trajectory[0].positions) @ to_fractions
    np.testing.assert_allclose(laps, laps.round(), atol=1e-5)


@pytest.mark.parametrize(("first", "interval"), [(2**31 - 1000, 1000), (0, 2**32), (10**15, 1000)])
def test_steps_past_32_bits_do_not_spoil_a_dcd(lockstep, first, interval):
    positions = np.random.default_rng(1).uniform(0, 20000, (4, 3, 3))
    steps = first + interval * np.arange(4)
    units = {"position/value": "Angstrom", "position/time": "fs"}
    h5md.write(
        lockstep.folder / "long.h5",
        positions,
        np.full(3, 2e4),
        steps=steps,
        times=2.0 * steps,
        units=units,
    )
    lockstep("export", "long.h5", "--output", "long.dcd")
    universe = MDAnalysis.Universe(lockstep.folder / "long.pdb", lockstep.folder / "long.dcd")
    np.testing.assert_allclose(
        [frame.positions.copy() for frame in universe.trajectory], positions, rtol=1e-7
    )
    assert universe.trajectory.dt == pytest.approx(interval / 500, rel=1e-4)
    frames, *clock = np.fromfile(lockstep.folder / "long.dcd", "i4", 6)[2:].tolist()
    assert frames == 4 and min(clock) >= 0 and clock[2] == clock[0] + 3 * clock[1]
    if first < 2**32:
        assert universe.trajectory[3].time == pytest.approx(steps[3] / 500, rel=1e-6)


def test_lammps_data(lockstep, mixture):
    lockstep("export", mixture.folder, "--output", "data.last")
    atoms = ase.io.read(lockstep.folder / "data.last", format="lammps-data", Z_of_type={1: 1, 2: 2})
    turn = turn_onto(atoms.positions, mixture.unwrapped[-1], 1e-6)
    assert_same_lattice(atoms.cell, mixture.edges @ turn)
    assert (np.abs(np.tril(atoms.cell, -1)) <= np.diag(atoms.cell) / 2).all()
    universe = MDAnalysis.Universe(
        lockstep.folder / "data.last", format="DATA", atom_style="id type x y z"
    )
    # It takes the times for femtoseconds.
    np.testing.assert_allclose(
        universe.atoms.velocities / 1000, mixture.velocity[-1] @ turn, atol=1e-5
    )
    np.testing.assert_allclose(universe.atoms.masses, mixture.mass, rtol=1e-6)
    assert np.abs(universe.atoms.positions @ np.linalg.inv(atoms.cell) - 0.5).max() < 0.5001


def test_lammps_data_goes_back_into_a_deck(lockstep, mixture):
    lockstep("export", mixture.folder, "--output", "last.data")
    system = f"{{file: {lockstep.folder}/last.data, species: [A, B]}}"
    found = lockstep.json("energy", "mixture", system=system)
    assert found["potential"] == pytest.approx(mixture.energy[-1].sum(), rel=1e-5)
    kinetic = (mixture.mass[:, None] * mixture.velocity[-1] ** 2).sum() / 2
    assert found["kinetic"] == pytest.approx(kinetic)


def test_bonds_reach_the_formats_that_have_them(lockstep):
    chain = [[[1, 1, 1], [2, 1, 1], [9.5, 1, 1], [5, 5, 5]]]
    h5md.write(lockstep.folder / "chain.h5", chain, np.full(3, 10.0), id=np.array([5, 6, 7, 8]))
    with h5py.File(lockstep.folder / "chain.h5", "a") as file:
        file["connectivity/bonds"] = [[5, 6], [5, 7], [-1, -1]]
    for name, options in [("c.pdb", {}), ("c.data", {"atom_style": "id resid type x y z"})]:
        lockstep("export", "chain.h5", "--output", name)
        assert MDAnalysis.Universe(lockstep.folder / name, **options).bonds.indices.tolist() == [
            [0, 1],
            [0, 2],
        ]
    lockstep("export", "chain.h5", "--output", "c.vtp")
    assert polydata(lockstep.folder / "c.vtp").GetNumberOfLines() == 1


def test_a_checkpoint_and_a_deck_are_one_frame(lockstep, mixture):
    for path, frame in [(mixture.folder / "checkpoint.h5", -1), ("mixture", 0)]:
        lockstep("export", path, "--unwrap", "--output", "x.xyz")
        np.testing.assert_allclose(
            ase.io.read(lockstep.folder / "x.xyz").positions, mixture.unwrapped[frame], atol=1e-5
        )


def test_an_export_replaces_no_file_of_the_users(lockstep, mixture):
    (lockstep.folder / "protein.pdb").write_text("HEADER\n")
    assert (
        "protein.pdb"
        in lockstep("export", mixture.folder, "--output", "protein.dcd", status=2).stderr
    )
    lockstep("export", "mixture", "--output", "start.xyz")
    start = f"{{file: {lockstep.folder}/start.xyz}}"
    assert (
        "is an input"
        in lockstep("export", "mixture", "--output", "start.xyz", status=2, system=start).stderr
    )
    assert "--format" in lockstep("export", mixture.folder, "--output", "x.mol2", status=2).stderr
    assert sorted(path.name for path in lockstep.folder.iterdir()) == ["protein.pdb", "start.xyz"]

    lockstep("run", "mixture", "--backend", "cpu", "--stop-at", 0, system=start)
    (lockstep.folder / "other.yaml").write_text("units: lj")
    for name in ("start.xyz", "other.yaml"):
        words = ("export", "mixture.out", "--format", "xyz", "--output", name)
        assert "is an input" in lockstep(*words, status=2).stderr


def test_an_interrupted_series_leaves_the_earlier_one_as_it_was(lockstep, liquid):
    lockstep("export", liquid.folder, "--frames", "5:8", "--output", "x.pvd")

    def files():
        return {path: path.read_bytes() for path in lockstep.folder.rglob("*") if path.is_file()}

    earlier = files()
    line = lockstep.command("export", liquid.folder, "--output", "x.pvd")
    with subprocess.Popen(line, cwd=lockstep.folder) as export:
        while not list(lockstep.folder.glob("x_frames/frame_000004*")):
            assert export.poll() is None
        export.terminate()
    assert export.returncode == -signal.SIGTERM
    assert files() == earlier


def test_a_shorter_series_leaves_no_frame_of_the_earlier_one(lockstep, mixture):
    for frames in (":4", ":2"):
        lockstep("export", mixture.folder, "--frames", frames, "--output", "x.pvd")
    assert len(list((lockstep.folder / "x_frames").iterdir())) == 2
