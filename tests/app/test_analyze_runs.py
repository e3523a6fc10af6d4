"""Each analysis gives the right number for each kind of run, or refuses."""

import json

import h5md
import h5py
import numpy as np
import pytest
from lockstep import open as open_run
from PIL import Image

CPU = ("--backend", "cpu", "--threads", 1)
NO_FORCE = [{"type": "soft", "cutoff": 0.5, "coefficients": {"default": {"a": 1e-9}}}]
BATH = {"type": "langevin", "temperature": 1, "tau": 0.1}
STRESSES = {"every": 1, "columns": ["pxx", "pyy", "pzz", "pxy", "pxz", "pyz"]}


def run_gas(lockstep, run, *, every=10, system=None, trajectory=None, **more):
    """256 free atoms. In the bath, D = kT tau / m = 0.1."""
    lattice = {"type": "fcc", "density": 0.8, "cells": [4, 4, 4], "species": "A"}
    frames = {"every": every, "fields": ["velocity"]} | (trajectory or {})
    deck = {
        "units": "lj",
        "system": {"lattice": lattice} | (system or {}),
        "forces": NO_FORCE,
        "run": [{"timestep": 0.01} | stage if "minimize" not in stage else stage for stage in run],
        "output": {"trajectory": frames, "thermo": STRESSES},
    }
    (lockstep.folder / "d.yaml").write_text(json.dumps(deck | more))
    lockstep("run", "d.yaml", *CPU)
    return "d.out"


def test_rigid_water_has_its_temperature_in_any_slab_and_species(lockstep):
    bath = "{type: langevin, temperature: 300, tau: 20}"
    stages = f"[{{minimize: {{max_steps: 50}}}}, {{steps: 400, timestep: 2, thermostat: {bath}}}]"
    frames = "{every: 10, fields: [velocity]}"
    lockstep("run", "protocols/brine", *CPU, run=stages, output__trajectory=frames)
    thermo = open_run(lockstep.folder / "brine.out").thermo
    expected = thermo["temperature"][thermo["time"] >= 200].mean()
    words = ("profile", "brine.out", "--time", "200:")
    assert lockstep.analyze(*words, "--bins", 1)[1]["temperature"] == pytest.approx(
        expected, rel=0.003
    )
    for choice in (
        ("--bins", 30),
        ("--bins", 3, "--species", "O"),
        ("--bins", 3, "--species", "H"),
    ):
        table = lockstep.analyze(*words, *choice)[1]
        assert table["temperature"].mean() == pytest.approx(expected, rel=0.03)

    # Virtual sites do not dilute the velocities, and a file with no setup gets it from its deck.
    with_sites, without = (
        lockstep.analyze("vacf", "brine.out", "--species", names)[1]["vacf"]
        for names in ("O,M", "O")
    )
    np.testing.assert_array_equal(with_sites, without)
    stored = lockstep.analyze(*words)[1]["temperature"]
    with h5py.File(lockstep.folder / "brine.out/trajectory.h5", "a") as file:
        del file["parameters/lockstep/setup"]
    np.testing.assert_array_equal(lockstep.analyze(*words)[1]["temperature"], stored)


def test_a_group_that_cuts_constraints_has_no_temperature(lockstep):
    frames = "{every: 20, fields: [velocity], group: oxygen}"
    lockstep(
        "run", "protocols/brine", *CPU, output__trajectory=frames, groups="{oxygen: {species: O}}"
    )
    assert "temperature" not in lockstep.analyze("profile", "brine.out")[1].dtype.names
    assert "only a group" in lockstep("analyze", "structure", "brine.out", status=2).stderr


def test_held_atoms_are_neither_heat_nor_diffusion(lockstep):
    stage = {"steps": 1500, "thermostat": BATH, "velocities": {"temperature": 1}, "freeze": "wall"}
    folder = run_gas(lockstep, [stage], every=2, groups={"wall": {"ids": "1-128"}})
    temperature = lockstep.analyze("profile", folder, "--bins", 1)[1]["temperature"]
    assert temperature == pytest.approx(1, rel=0.03)
    for kind in ("msd", "vacf"):
        assert lockstep.analyze(kind, folder)[0]["diffusion"] == pytest.approx(0.1, rel=0.12)
    assert "holds some atoms" in lockstep("analyze", "viscosity", folder, status=2).stderr


@pytest.mark.parametrize("confinement", ["frozen", "walls"])
def test_diffusion_counts_only_the_axes_that_are_free(lockstep, confinement):
    stage = {"steps": 1500, "thermostat": BATH, "velocities": {"temperature": 1}}
    if confinement == "frozen":
        folder = run_gas(lockstep, [stage | {"freeze": {"group": "all", "axes": ["z"]}}])
    else:
        lattice = {"type": "sc", "density": 1, "cells": [16, 16, 1], "species": "A"}
        system = {"lattice": lattice, "periodic": [True, True, False]}
        walls = [{"type": "reflect", "axis": "z", "low": -0.2, "high": 0.2}]
        folder = run_gas(lockstep, [stage], system=system, walls=walls)
    assert lockstep.analyze("msd", folder)[0]["diffusion"] == pytest.approx(0.1, rel=0.1)


def test_a_group_keeps_the_motion_of_its_own_centre(lockstep):
    stage = {"steps": 4000, "thermostat": BATH}
    folder = run_gas(lockstep, [stage], groups={"two": {"ids": "1-2"}}, trajectory={"group": "two"})
    found, table = lockstep.analyze("msd", folder, "--fit", "0.3:0.8")
    np.testing.assert_array_equal(table["relative"], table["msd"])
    assert found["diffusion"] == pytest.approx(0.1, rel=0.3)


def test_a_group_of_a_system_that_may_drift_is_refused(lockstep):
    rows = "".join(f"A {n} {n} {n} 1 0 0\n" for n in range(4))
    header = 'Lattice="9 0 0 0 9 0 0 0 9" Properties=species:S:1:pos:R:3:vel:R:3'
    (lockstep.folder / "in.xyz").write_text(f"4\n{header}\n{rows}")
    deck = {
        "units": "lj",
        "system": {"file": "in.xyz"},
        "forces": NO_FORCE,
        "groups": {"two": {"ids": "1-2"}},
        "run": [{"steps": 50, "timestep": 0.01}],
        "output": {"trajectory": {"every": 5, "group": "two"}},
    }
    (lockstep.folder / "d.yaml").write_text(json.dumps(deck))
    lockstep("run", "d.yaml", *CPU)
    assert "--keep-drift" in lockstep("analyze", "msd", "d.out", status=2).stderr
    # Free flight is no diffusion.
    assert lockstep.analyze("msd", "d.out", "--keep-drift")[0]["diffusion"] is None


@pytest.mark.parametrize("every", [10, 130])
@pytest.mark.parametrize("tilts", [["xy"], ["yz"], ["xy", "xz", "yz"]])
def test_atoms_at_rest_in_a_sheared_box_do_not_move(lockstep, tilts, every):
    deform = {tilt: {"strain_rate": 0.6} for tilt in tilts}
    folder = run_gas(lockstep, [{"steps": 400, "deform": deform}], every=every)
    assert lockstep.analyze("msd", folder)[1]["msd"].max() < 1e-9


def test_a_flip_is_no_displacement_in_a_picture_or_in_another_programs_file(lockstep):
    folder = run_gas(lockstep, [{"steps": 205, "deform": {"xy": {"strain_rate": 0.6}}}])
    pictures = []
    for color in ("displacement", "speed"):
        words = ("--color", color, "--range", "0:1", "--size", "96x72", "--bare")
        lockstep("render", folder, *words, "--output", "x.png")
        pictures.append(np.array(Image.open(lockstep.folder / "x.png")))
    assert np.array_equal(*pictures)

    frames = list(open_run(lockstep.folder / folder))
    positions, boxes = [frame.positions for frame in frames], [frame.box for frame in frames]
    h5md.write(lockstep.folder / "other.h5", positions, boxes)
    assert lockstep.analyze("msd", "other.h5")[1]["msd"].max() < 1e-9


def test_an_open_axis_that_is_fitted_anew_is_no_motion_and_no_volume(lockstep):
    system = {"periodic": [True, True, False], "velocities": {"temperature": 4}}
    folder = run_gas(lockstep, [{"steps": 200}], system=system)
    run = open_run(lockstep.folder / folder)
    assert run[-1].box[2, 2] > 1.5 * run[0].box[2, 2]
    table = lockstep.analyze("msd", folder)[1]
    speeds = (run[0].velocities ** 2).sum(axis=1).mean()
    np.testing.assert_allclose(table["msd"], speeds * table["time"] ** 2, rtol=1e-4)

    table = lockstep.analyze("rdf", folder, "--r-max", 2, "--bins", 1)[1]
    ideal = 255 / run.thermo["volume"][0] * 4 / 3 * np.pi * 8
    assert table["g"] == pytest.approx(table["coordination"] / ideal, rel=1e-6)

    table = lockstep.analyze("profile", folder, "--bins", 20)[1]
    width = table["z"][1] - table["z"][0]
    edges = np.append(table["z"], table["z"][-1] + width) - width / 2
    counts = np.histogram([frame.positions[:, 2] for frame in run], edges)[0] / len(run)
    area = run[0].box[0, 0] * run[0].box[1, 1]
    np.testing.assert_allclose(table["density"] * area * width, counts, atol=0.15)
    assert (table["density"] * table["slab_volume"]).sum() == pytest.approx(256)
    assert "open axis" in lockstep("analyze", "viscosity", folder, status=2).stderr


def test_a_rung_holds_no_one_motion(lockstep):
    stages = [{"steps": 250, "thermostat": BATH}, {"name": "free", "steps": 50}]
    sweep = {"run.0.thermostat.temperature": [1, 1.1]}
    rung = run_gas(lockstep, stages, sweep=sweep, exchange={"every": 20}) + "/0000"
    for words in [
        ("analyze", "msd"),
        ("analyze", "vacf"),
        ("analyze", "viscosity"),
        ("export", "--unwrap"),
        ("render", "--color", "displacement"),
    ]:
        assert "exchanges" in lockstep(*words, rung, status=2).stderr
    assert "exchanges" in lockstep("analyze", "msd", rung, "--anyway").stderr
    assert lockstep.analyze("msd", rung, "--stage", "free")[0]["frames"] == 5


def test_a_swap_is_no_motion(lockstep):
    lattice = {"type": "fcc", "density": 0.8, "cells": [4, 4, 4], "species": {"A": 0.5, "B": 0.5}}
    forces = [{"type": "soft", "cutoff": 1, "coefficients": {"default": {"a": 0}}}]
    stages = [{"steps": 50, "thermostat": BATH, "swap": {"species": ["A", "B"], "every": 10}}]
    folder = run_gas(lockstep, stages, system={"lattice": lattice}, forces=forces)
    assert "trade places" in lockstep("analyze", "msd", folder, status=2).stderr


def test_defects_warn_of_a_run_with_only_its_first_frame(lockstep):
    folder = run_gas(lockstep, [{"steps": 5}])
    assert "only its first frame" in lockstep("analyze", "defects", folder).stderr


def test_a_minimisation_is_no_motion(lockstep):
    stages = [{"steps": 50, "thermostat": BATH}, {"minimize": {"max_steps": 1}}] * 2
    folder = run_gas(lockstep, stages)
    assert "minimises" in lockstep("analyze", "msd", folder, status=2).stderr
    assert lockstep.analyze("msd", folder, "--time", ":0.5")[0]["frames"] == 5


def test_the_viscosity_of_a_plane_is_not_diluted_by_z(lockstep):
    """For free atoms in a bath, Green and Kubo's integral is n kT tau / 2."""
    system = {
        "dimension": 2,
        "lattice": {"type": "sq", "density": 0.5, "cells": [6, 6], "species": "A"},
    }
    stage = {"steps": 20000, "thermostat": BATH, "velocities": {"temperature": 1}}
    folder = run_gas(lockstep, [stage], every=10000, system=system)
    found = lockstep.analyze("viscosity", folder, "--max-lag", 0.25)[0]
    assert found["viscosity"] == pytest.approx(0.025, rel=0.15)
    assert (
        "too coarse"
        in lockstep("analyze", "viscosity", folder, "--frames", "::10", status=2).stderr
    )


def test_a_sweep_pools_only_runs_that_have_reached_its_last_stage(lockstep):
    stages = [{"steps": 30, "thermostat": BATH}, {"steps": 30}]
    folder = run_gas(lockstep, stages, sweep={"run.0.thermostat.temperature": [1, 2]})
    table = lockstep.folder / folder / "sweep.csv"
    table.write_text(table.read_text().replace("finished,60,1", "stopped,20,0", 1))
    lockstep("analyze", "sweep", folder)
    early, finished = lockstep.json("analyze", "sweep", folder)["results"]
    assert (early["pressure"], early["pooled_runs"], finished["pooled_runs"]) == (None, 0, 1)


def test_paths_that_cannot_be_told_are_refused(lockstep):
    positions = np.random.default_rng(1).uniform(0, 9, (5, 50, 3))
    h5md.write(lockstep.folder / "far.h5", positions, np.full(3, 9.0))
    assert "no image counts" in lockstep("analyze", "msd", "far.h5", status=2).stderr


@pytest.mark.parametrize("deck", ["copper", "protocols/plane", "protocols/polymer"])
def test_computed_energies_have_every_entry_of_the_forces(lockstep, deck):
    frames = "{every: 20, fields: [energy]}"
    lockstep("run", deck, *CPU, "--output", "x", "--stop-at", 20, output__trajectory=frames)
    pictures = []
    for path in ("x/trajectory.h5", "x/checkpoint.h5"):
        words = ("--frame", -1, "--color", "energy", "--size", "96x72", "--bare")
        lockstep("render", path, *words, "--output", "x.png")
        pictures.append(np.array(Image.open(lockstep.folder / "x.png")).astype(int))
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.1


def test_restrained_atoms_do_not_dilute_a_diffusion_coefficient(lockstep):
    """Free atoms under Langevin have D = kT tau / m."""
    (lockstep.folder / "half.yaml").write_text("""units: lj
system: {lattice: {type: sc, constant: 2, cells: [6, 6, 6], species: A}}
forces: [{type: soft, cutoff: 0.5, coefficients: {default: {a: 1e-9}}}]
groups: {wall: {ids: 1-108}}
output: {trajectory: {every: 2, fields: [velocity]}}
run:
  - steps: 4000
    timestep: 0.02
    velocities: {temperature: 1}
    thermostat: {type: langevin, temperature: 1, tau: 0.2}
    restrain: {group: wall, k: 50}
""")
    lockstep("run", "half.yaml", "--backend", "cpu")
    for kind in ("msd", "vacf"):
        assert lockstep.analyze(kind, "half.out", "--overwrite")[0]["diffusion"] == pytest.approx(
            0.2, rel=0.15
        )
    assert "diffusion" not in lockstep.analyze("vacf", "half.out", "--max-lag", 0.3)[0]
