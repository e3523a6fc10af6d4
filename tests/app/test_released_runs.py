"""What earlier releases stored opens whole, and goes on with the settings that it had."""

import os
import shutil

import numpy as np
import pytest
from outputs import series_of

CPU = ("--backend", "cpu", "--threads", 1)
NAMES = ["plain", "protocol", "water", "amber", "charmm", "ladder"]


@pytest.fixture
def stored(lockstep):
    data = lockstep.root / "tests/data/release-0.1.0"
    shutil.copytree(data, lockstep.folder, dirs_exist_ok=True)
    return data


def resume(lockstep, name, *words, **settings):
    deck = lockstep.folder / f"{name}-deck.yaml"
    return lockstep("run", deck, *CPU, "--resume", "--output", name, *words, **settings)


def runs_in(folder):
    return sorted(path.parent for path in folder.rglob("checkpoint.h5"))


def rows_of(path):
    return np.genfromtxt(path, delimiter=",", names=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_stopped_run_goes_on_with_all_its_rows_and_frames(lockstep, stored, name):
    resume(lockstep, name, "--stop-at", 30)
    resume(lockstep, name)
    assert runs_in(stored / name)
    for old in runs_in(stored / name):
        new = lockstep.folder / old.relative_to(stored)
        assert (new / "thermo.csv").read_bytes().startswith((old / "thermo.csv").read_bytes())
        frames = series_of(new / "trajectory.h5")
        assert list(frames["position/step"]) == [0, 10, 20, 30, 40]
        for key, values in series_of(old / "trajectory.h5").items():
            assert len(values) == 3 and np.array_equal(frames[key][:3], values), key
        # Restraints have since joined the virial, which moves no atom in a fixed box.
        rows, unbroken = rows_of(new / "thermo.csv"), rows_of(old / "unbroken.csv")
        for column in set(unbroken.dtype.names) - ({"pressure"} if name == "protocol" else set()):
            assert rows[column] == pytest.approx(unbroken[column], rel=1e-7), column


@pytest.mark.parametrize("name", NAMES)
def test_a_stopped_run_opens_in_the_companion_and_as_a_structure(lockstep, stored, name):
    run = runs_in(lockstep.folder / name)[0]
    lockstep("export", run / "trajectory.h5", "--output", "frames.xyz")
    assert (lockstep.folder / "frames.xyz").read_text().count("Properties=") == 3
    lockstep("export", run, "--output", "last.pdb")
    lockstep("analyze", "thermo", run)
    if name in ("plain", "amber"):
        settings = {"system__file": run / "checkpoint.h5", "system__velocities": "null"}
        settings |= {"system__lattice": "null"} if name == "plain" else {}
        energy = lockstep.json("energy", lockstep.folder / f"{name}-deck.yaml", **settings)
        assert energy["kinetic"] == pytest.approx(rows_of(run / "thermo.csv")["kinetic"][-1])


def test_the_old_defaults_may_be_written_out_and_no_others(lockstep, stored):
    assert "constraints" in resume(lockstep, "water", status=2, constraints="none").stderr
    resume(lockstep, "water", constraints="water")
    refused = resume(lockstep, "amber", status=2, forces__0__tail_correction="true")
    assert "tail_correction" in refused.stderr
    resume(lockstep, "amber", forces__0__tail_correction="false")


def test_what_is_now_refused_is_a_warning_only_for_the_old_run(lockstep, stored):
    assert "too long for the bond" in resume(lockstep, "charmm").stderr
    deck = lockstep.folder / "charmm-deck.yaml"
    refused = lockstep("run", deck, *CPU, status=2, forces__0__truncation="none")
    assert "too long for the bond" in refused.stderr


def test_a_topology_that_has_changed_since_is_refused(lockstep, stored):
    path = lockstep.folder / "alcohol.top"
    path.write_text(path.read_text().replace("270000", "280000"))
    os.utime(lockstep.folder / "charmm/checkpoint.h5", (0, 0))
    assert "topology is not the one" in resume(lockstep, "charmm", status=2).stderr


def test_a_run_that_an_old_sweep_has_yet_to_begin_gets_the_old_defaults(lockstep, stored):
    folder = lockstep.folder / "both"
    shutil.copytree(stored / "amber", folder / "0000")
    title = (stored / "ladder/sweep.yaml").read_text().splitlines()[0]
    (folder / "sweep.yaml").write_text(title + "\n")
    for stop in (30, 40):
        deck = lockstep.folder / "amber-deck.yaml"
        lockstep("run", deck, *CPU, "--resume", "--output", folder, "--stop-at", stop, replicas=2)
        assert "tail_correction: false" in (folder / "0001/deck.yaml").read_text()


def test_a_recorded_deck_still_describes_its_run(lockstep, stored):
    settings = {"system__file": lockstep.folder / "water.data", "groups": "null", "run": "null"}
    settings["forces__0__electrostatics"] = "{method: pme}"
    energy = lockstep.json("energy", "water/deck.yaml", *CPU, **settings)
    assert "bond" not in energy["terms"]
    assert energy["potential"] == pytest.approx(1.5674924, abs=1e-6)  # As 0.1.0 gives it.


def test_the_table_of_another_run_is_not_cut(lockstep, stored):
    table = shutil.copy(stored / "plain/unbroken.csv", lockstep.folder / "plain/thermo.csv")
    assert "past the run's last row" in resume(lockstep, "plain", status=2).stderr
    assert table.read_bytes() == (stored / "plain/unbroken.csv").read_bytes()


@pytest.mark.parametrize("name", ["biased", "swapped", "crystal", "windows"])
def test_a_run_with_a_checkpoint_of_format_3_goes_on_and_opens(lockstep, name):
    data = lockstep.root / "tests/data/release-0.2.0"
    shutil.copytree(data, lockstep.folder, dirs_exist_ok=True)
    resume(lockstep, name)
    assert runs_in(data / name)
    for old in runs_in(data / name):
        new = lockstep.folder / old.relative_to(data)
        assert (new / "thermo.csv").read_bytes() == (old / "unbroken.csv").read_bytes()
        frames = series_of(new / "trajectory.h5")
        assert list(frames["position/step"]) == [0, 10, 20, 30, 40]
        for key, values in series_of(old / "trajectory.h5").items():
            assert np.array_equal(frames[key][:3], values), key
        lockstep("export", old, "--output", "frames.xyz")
        assert (lockstep.folder / "frames.xyz").read_text().count("Properties=") == 3
