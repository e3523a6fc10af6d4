"""What runs with a changing box, open axes and groups write, and what the analyses make of it."""

import ase.io
import h5md
import h5py
import MDAnalysis
import numpy as np
import pytest
from outputs import Output, checkpoint_step
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader

CPU = ("--backend", "cpu")
TENSOR = ["pxx", "pxy", "pxz", "pxy", "pyy", "pyz", "pxz", "pyz", "pzz"]


def thermo(folder):
    return np.genfromtxt(folder / "thermo.csv", delimiter=",", names=True)


@pytest.mark.parametrize("deck", ["wire", "groups", "deform", "minimize", "plane"])
def test_the_files_of_a_resumed_run_are_those_of_an_unbroken_one(lockstep, deck):
    frames = {"output__trajectory": "{every: 10, fields: [force, stress]}"}
    lockstep("run", f"protocols/{deck}", *CPU, "--output", "whole", **frames)
    for step in (0, 13, 30, 45, 1000):
        lockstep("run", f"protocols/{deck}", *CPU, "--resume", "--stop-at", step, **frames)
    Output(lockstep.folder / "whole").assert_same_as(lockstep.folder / f"{deck}.out")


@pytest.mark.parametrize(
    ("deck", "per_energy"), [("mixture", 1), ("protocols/groups", 1), ("carbide", 1.602176634e6)]
)
def test_the_atoms_stresses_add_up_to_the_pressure(lockstep, deck, per_energy):
    output = (
        f"{{thermo: {{every: 15, columns: {TENSOR}}}, trajectory: {{every: 15, fields: [stress]}}}}"
    )
    lockstep("run", deck, "--output", "run", "--stop-at", 45, output=output)
    rows = thermo(lockstep.folder / "run")
    stress = h5md.Run(lockstep.folder / "run").stress
    pressure = np.column_stack([rows[name] for name in TENSOR])
    assert -stress.sum(axis=1) * per_energy / rows["volume"][:, None] == pytest.approx(
        pressure, abs=1e-5 * abs(pressure).max()
    )
    reader = vtkXdmfReader()
    reader.SetFileName(str(lockstep.folder / "run/trajectory.xdmf"))
    reader.Update()
    shown = reader.GetOutputDataObject(0).GetPointData().GetArray("stress")
    assert np.array_equal(vtk_to_numpy(shown), stress[0])


def test_each_frame_has_the_box_of_its_step(lockstep):
    lockstep("run", "protocols/barostat", output__trajectory="{every: 14}")
    rows = thermo(lockstep.folder / "barostat.out")
    path = str(lockstep.folder / "barostat.out/trajectory.h5")
    universe = MDAnalysis.Universe.empty(256)
    universe.load_new(path, format="H5MD", convert_units=False)
    assert [frame.volume for frame in universe.trajectory] == pytest.approx(rows["volume"])
    assert universe.trajectory[-1].triclinic_dimensions[1, 0] == pytest.approx(
        rows["xy"][-1], abs=1e-5
    )


def test_a_collapse_ends_with_status_3_and_the_last_good_state(lockstep):
    done = lockstep("run", "nve", run__0__deform="{x: {strain_rate: -0.4}}", status=3)
    assert "the box has collapsed" in done.stderr
    # The edge of 8.398 is under twice the cutoff from step 203.
    assert checkpoint_step(lockstep.folder / "nve.out") == 202


def test_a_film_that_began_from_a_checkpoint_resumes_once_that_has_moved(lockstep):
    (lockstep.folder / "thin.yaml").write_text("""units: lj
system:
  lattice: {type: fcc, density: 0.9, cells: [4, 4, 4], species: A}
  periodic: [true, true, false]
  velocities: {temperature: 1}
forces: [{type: lj, cutoff: 2.5, coefficients: {A: {epsilon: 1, sigma: 1}}}]
run: [{steps: 200, timestep: 0.005}]
""")
    run = ("run", "thin.yaml", "--backend", "cpu", "--output")
    lockstep(*run, "first")
    start = "{file: first/checkpoint.h5}"
    whole = lockstep.json(*run, "whole", system=start)
    lockstep(*run, "parts", "--stop-at", 50, system=start)
    (lockstep.folder / "first").rename(lockstep.folder / "moved")
    parts = lockstep.json(*run, "parts", "--resume", system="{file: moved/checkpoint.h5}")
    assert parts["state_hash"] == whole["state_hash"]


def test_atoms_on_an_open_axis_keep_their_places_in_exports_and_new_runs(lockstep):
    lockstep("run", "protocols/droplet", output__trajectory="{every: 80}")
    run = h5md.Run(lockstep.folder / "droplet.out")
    assert not run.image.any() and run.position[-1].min() < 0
    for name in ("trajectory.h5", "checkpoint.h5"):
        lockstep("export", run.folder / name, "--frames=-1", "--output", f"{name}.xyz")
        atoms = ase.io.read(lockstep.folder / f"{name}.xyz")
        assert not atoms.pbc.any()
        assert atoms.positions == pytest.approx(run.position[-1], abs=1e-4)
        again = lockstep.json(
            "energy", "protocols/droplet", system=f"{{file: {run.folder / name}}}"
        )
        assert again["potential"] == pytest.approx(thermo(run.folder)["potential"][-1], abs=1e-2)


def test_a_trajectory_holds_one_group(lockstep):
    lockstep("run", "protocols/groups", "--output", "all", output__trajectory="{every: 45}")
    lockstep("run", "protocols/groups", output__trajectory="{every: 45, group: hot}")
    with h5py.File(lockstep.folder / "groups.out/trajectory.h5") as file:
        ids = file["particles/trajectory/id"][:]
    everything = h5md.Run(lockstep.folder / "all").position
    x = everything[0, :, 0]
    assert list(ids) == list(np.flatnonzero((x >= 1) & (x < 3)) + 1)
    assert np.array_equal(h5md.Run(lockstep.folder / "groups.out").position, everything[:, ids - 1])


def test_msd_takes_frames_at_logarithmic_times(lockstep):
    lockstep("run", "nve", output__trajectory="{every: {log: 2, repeat: 100}}")
    run = h5md.Run(lockstep.folder / "nve.out")
    _, table = lockstep.analyze("msd", run.folder)
    assert table["time"][:10] / 0.005 == pytest.approx([0, 1, 2, 4, 8, 16, 32, 64, 100, 101])
    moves = [run.unwrapped[lag::8] - run.unwrapped[: len(run.time) - lag : 8] for lag in range(25)]
    assert table["msd"] == pytest.approx([3 * (move**2).mean() for move in moves], rel=1e-3)


def test_a_plane_is_analysed_in_two_dimensions(lockstep):
    lockstep("run", "protocols/plane", output__trajectory="{every: 100}")
    _, table = lockstep.analyze("rdf", "plane.out", "--frames", 0, "--r-max", 2.5)
    assert table["coordination"][np.searchsorted(table["r"], [1.5, 2.1])] == pytest.approx([6, 12])
    ring = 2 * np.pi * table["r"] * 2.5 / 200 * 0.85 * 223 / 224
    assert (table["g"] * ring).sum() == pytest.approx(18, rel=1e-4)


@pytest.mark.parametrize("first", ["{steps: 20, timestep: 0.005}", "{deform: {x: {strain: 0.01}}}"])
def test_a_minimum_has_the_frame_of_its_step_also_if_it_is_added_later(lockstep, first):
    frames = {"output__trajectory": "{every: 10}"}
    both = f"[{first}, {{name: quench, minimize: {{force_tolerance: 0.1}}}}]"
    lockstep("run", "nve", *CPU, "--output", "whole", run=both, **frames)
    lockstep("run", "nve", *CPU, run=f"[{first}]", **frames)
    lockstep("run", "nve", *CPU, "--resume", run=both, **frames)
    whole = h5md.Run(lockstep.folder / "whole").position
    assert np.array_equal(h5md.Run(lockstep.folder / "nve.out").position, whole)
    lockstep("export", "whole", "--stage", "quench", "--output", "quench.xyz")
    [atoms] = ase.io.read(lockstep.folder / "quench.xyz", ":")
    assert atoms.positions == pytest.approx(whole[-1], abs=1e-4)


def test_a_thermostat_that_scales_warns_of_atoms_at_rest(lockstep):
    bath = {"run__0__thermostat": "{type: nose-hoover, temperature: 1, tau: 0.5}"}
    assert "at rest" not in lockstep("check", "nve", **bath).stderr
    assert "at rest" in lockstep("check", "nve", system__velocities__temperature=0, **bath).stderr
