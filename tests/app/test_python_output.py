"""lockstep.open."""

import shutil

import numpy as np
import pytest
from conftest import ROOT
from lockstep import InputError, Simulation
from lockstep import open as open_run
from MDAnalysis.lib.distances import calc_bonds

FIELDS = {"every": 10, "fields": ["velocity", "force", "energy", "stress"]}


def test_frames_and_rows_can_be_read_while_the_run_goes_on(tmp_path):
    deck, folder = ROOT / "tests/decks/copper.yaml", tmp_path / "run"
    output = {"output.trajectory": FIELDS, "output.thermo": {"every": 10}}
    with Simulation(deck, "cpu", output=folder, overrides=output) as simulation:
        simulation.step(20)
        run = open_run(folder)
        assert [frame.step for frame in run] == list(run.thermo["step"]) == [0, 10, 20]
        last, thermo = run[-1], simulation.thermo()
        assert last.unwrapped == pytest.approx(simulation.positions, abs=1e-5)
        assert last.velocities == pytest.approx(simulation.velocities, rel=1e-6)
        assert last.forces == pytest.approx(simulation.forces, rel=1e-6)
        assert last.energies.sum() == pytest.approx(thermo["potential"])
        pressure = -last.stresses[:, 0, 1].sum() / thermo["volume"] * 1.602176634e6
        assert pressure == pytest.approx(thermo["pxy"], rel=1e-4)
        assert (last.time, run.frames.species) == (simulation.time, simulation.species)
        assert run.thermo["pressure"][-1] == pytest.approx(thermo["pressure"])
        simulation.step(10)
    assert (run.summary["status"], run.summary["step"]) == ("stopped", 30)
    assert [frame.step for frame in open_run(folder / "trajectory.h5").frames[1::2]] == [10, 30]


def test_mdanalysis_gets_right_distances_in_a_turned_box(mixture):
    run = open_run(mixture.folder)
    universe = run.universe()
    assert list(universe.atoms.types) == list(mixture.names)
    for frame, step in zip(run, universe.trajectory, strict=True):
        apart = (frame.positions[1:] - frame.positions[:-1]) @ np.linalg.inv(frame.box)
        expected = np.linalg.norm((apart - apart.round()) @ frame.box, axis=1)
        found = calc_bonds(step.positions[1:], step.positions[:-1], step.dimensions)
        assert found[expected < 2] == pytest.approx(expected[expected < 2], abs=1e-4)


def test_an_open_universe_does_not_hide_new_frames(tmp_path):
    with Simulation(ROOT / "tests/decks/stages.yaml", "cpu", output=tmp_path) as simulation:
        simulation.step(30)
        earlier = open_run(tmp_path).universe()
        assert earlier.trajectory.dt == pytest.approx(0.08)
        simulation.run()
    assert len(open_run(tmp_path)) == len(open_run(tmp_path).universe().trajectory) == 17
    assert earlier.trajectory[2].time == pytest.approx(0.16)


def test_mdanalysis_gets_molecules(lockstep):
    lockstep("run", "protocols/brine", "--backend", "cpu", output__trajectory="{every: 20}")
    universe = open_run(lockstep.folder / "brine.out").universe()
    water = universe.select_atoms("resname HOH").residues[0].atoms
    assert list(water.elements[:3]) == ["O", "H", "H"]
    assert water.total_mass() == pytest.approx(18.015, abs=1e-2)
    assert water.total_charge() == pytest.approx(0, abs=1e-6)
    assert min(water[0].bonds.values(pbc=True)) < max(water[0].bonds.values(pbc=True)) + 1e-4 < 1.01


def test_what_is_not_a_whole_run_is_told(lockstep, stages):
    folder = shutil.copytree(stages.folder, lockstep.folder / "copy")
    rows = (folder / "thermo.csv").read_text()
    (folder / "thermo.csv").write_text("\ufeff" + rows.replace("\n", "\r\n") + "170,9")
    assert open_run(folder).thermo["stage"][-1] == "cool"
    for separator in (";", "\t", ", "):
        saved = rows.replace("step", "Step").replace("\n", ",\n,,\n").replace(",", separator)
        (folder / "thermo.csv").write_text(saved)
        np.testing.assert_equal(open_run(folder).thermo, open_run(stages.folder).thermo)
    (folder / "thermo.csv").write_text("A title\n" + rows)
    lockstep("run", "nve", "--backend", "cpu", replicas=2)
    for attempt, words in (
        (lambda: open_run(folder).thermo, "must name the columns"),
        (lambda: open_run(folder / "checkpoint.h5").frames, "as a trajectory"),
        (lambda: open_run(folder / "nothing"), "there is no"),
        (lambda: open_run(lockstep.folder), "not the folder of a run"),
        (lambda: open_run(lockstep.folder / "nve.out"), "is a sweep"),
        (lambda: open_run(lockstep.folder / "nve.out/0001")[0], "has no"),
    ):
        with pytest.raises(InputError, match=words):
            attempt()
