"""Kills and full disks. With LOCKSTEP_LONG_CHECKS set, there are many more of them."""

import os
import random
import shutil
import signal
import subprocess
import time

import h5py
import MDAnalysis
import numpy as np
import pytest
from outputs import Output, checkpoint_step, series_of
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader

LONG = "LOCKSTEP_LONG_CHECKS" in os.environ
RUN = ("run", "stages", "--backend", "cpu", "--threads", 1, "--resume")


@pytest.fixture(scope="module")
def failing_disk(mock):
    return str(mock("failing_disk", "failing_disk.so"))


def unbroken(lockstep, **settings):
    lockstep(*RUN, "--output", "whole", **settings)
    return Output(lockstep.folder / "whole")


def frames_left(folder, expected):
    """Checks all that a broken run must leave, and counts its frames."""
    trajectory = folder / "trajectory.h5"
    saved = checkpoint_step(folder) if (folder / "checkpoint.h5").exists() else -1
    frames = expected.frames_begun_by(trajectory) if trajectory.exists() else 0
    assert frames >= np.sum(expected.series["position/step"] <= saved)
    if trajectory.exists():
        universe = MDAnalysis.Universe.empty(144)
        universe.load_new(str(trajectory), format="H5MD")
        assert len(universe.trajectory) == frames
        assert np.array_equal(
            universe.trajectory[-1].positions, expected.series["position/value"][frames - 1]
        )
        universe.trajectory.close()
    if (folder / "thermo.csv").exists():
        assert expected.thermo.startswith((folder / "thermo.csv").read_bytes())
    return frames


def test_kills_at_random_moments_lose_nothing(lockstep):
    settings = {
        "run__cool__steps": 4000,
        "output__trajectory__every": 1,
        "output__checkpoint__every": 150,
    }
    expected = unbroken(lockstep, **settings)
    folder = lockstep.folder / "stages.out"
    chance = random.Random(1)
    kills = 0
    while kills < (200 if LONG else 15):
        command = lockstep.command(*RUN, "--json", **settings)
        with subprocess.Popen(
            command, cwd=lockstep.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            # From the moment that it has a device, which is just before it opens its files.
            next(line for line in process.stderr if b"Back end" in line)
            time.sleep(chance.choice([0.01, 0.1]) * chance.random())
            process.kill()
        if process.returncode == 0:
            expected.assert_same_as(folder)
            shutil.rmtree(folder)
            continue
        assert process.returncode == -signal.SIGKILL
        kills += 1
        frames_left(folder, expected)
    lockstep(*RUN, **settings)
    expected.assert_same_as(folder)


# Frames 63 to 66 start a second node of the index, after the resume has dropped those past 62.
@pytest.mark.parametrize("resumed", [False, True])
def test_a_kill_before_any_write_loses_nothing(lockstep, failing_disk, resumed):
    settings = {
        "output__trajectory": "{every: 1, fields: [velocity]}",
        "output__checkpoint__every": 2,
    }
    end = ("--stop-at", 66 if resumed else 3)
    lockstep(*RUN, *end, "--output", "whole", **settings)
    expected = Output(lockstep.folder / "whole")
    start = lockstep.folder / "start"
    start.mkdir()
    if resumed:
        shutil.copytree(lockstep.folder / "whole", start, dirs_exist_ok=True)
        lockstep(*RUN, "--stop-at", 62, "--output", "early", **settings)
        shutil.copy(lockstep.folder / "early/checkpoint.h5", start)

    folder = lockstep.folder / "stages.out"
    for call in range(1, 10_000, 1 if LONG else 7):
        shutil.copytree(start, folder)
        environment = {**os.environ, "LD_PRELOAD": failing_disk, "KILL_AT": str(call)}
        command = lockstep.command(*RUN, *end, **settings)
        status = subprocess.run(
            command, cwd=lockstep.folder, env=environment, capture_output=True
        ).returncode
        if status == 0:
            break
        assert status == -signal.SIGKILL
        frames_left(folder, expected)
        lockstep(*RUN, *end, **settings)
        expected.assert_same_as(folder)
        shutil.rmtree(folder)
    assert 100 < call < 9000


def test_a_full_disk_is_status_4_and_the_run_resumes(lockstep, failing_disk):
    settings = {"output__checkpoint__every": 40}
    expected = unbroken(lockstep, **settings)
    folder = lockstep.folder / "stages.out"
    checkpoints = set()
    for call in range(1, 600, 1 if LONG else 13):
        environment = {"LD_PRELOAD": failing_disk, "FULL_AT": str(call)}
        assert (
            "No space left on device"
            in lockstep(*RUN, env=environment, status=4, **settings).stderr
        )
        frames_left(folder, expected)
        checkpoints.add((folder / "checkpoint.h5").exists())
        lockstep(*RUN, **settings)
        expected.assert_same_as(folder)
        shutil.rmtree(folder)
    assert checkpoints == {False, True}


def test_the_trajectory_can_be_read_while_the_run_goes_on(lockstep):
    settings = {
        "run__cool__steps": "1e12",
        "output__trajectory__every": 5,
        "output__checkpoint__minutes": 0.001,
    }
    folder = lockstep.folder / "stages.out"
    seen = []
    with subprocess.Popen(
        lockstep.command(*RUN, "--json", **settings), cwd=lockstep.folder
    ) as process:
        try:
            while process.poll() is None and not (folder / "trajectory.xdmf").exists():
                time.sleep(0.01)
            while process.poll() is None and (len(seen) < 50 or seen[-1][0] < 200):
                with h5py.File(folder / "trajectory.h5") as file:
                    positions = file["particles/trajectory/position/value"]
                    seen.append((len(positions) - 1, positions[len(positions) - 1]))
            reader = vtkXdmfReader()
            reader.SetFileName(str(folder / "trajectory.xdmf"))
            reader.Update()
        finally:
            process.terminate()
    assert process.returncode == 0
    final = series_of(folder / "trajectory.h5")["position/value"]
    assert len({frame for frame, _ in seen}) > 1
    assert all(np.array_equal(positions, final[frame]) for frame, positions in seen)
    assert np.array_equal(
        vtk_to_numpy(reader.GetOutputDataObject(0).GetPoints().GetData()), final[0]
    )
