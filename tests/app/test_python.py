"""lockstep.Simulation."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import yaml
from conftest import ROOT
from lockstep import InputError, InstabilityError, LockstepWarning, ResourceError, Simulation
from outputs import checkpoint_step, results_in

CPU = ("--backend", "cpu")
DECKS = ROOT / "tests/decks"
PROTOCOLS = sorted(f"protocols/{path.stem}" for path in (DECKS / "protocols").glob("*.yaml"))
ARRAYS = ("positions", "velocities", "forces", "box")
pytestmark = pytest.mark.filterwarnings("ignore::lockstep.LockstepWarning")


def start(deck, backend="cpu", **options):
    return Simulation(DECKS / f"{deck}.yaml", backend, **options)


def as_dict(deck):
    return yaml.safe_load((DECKS / f"{deck}.yaml").read_text())


@pytest.mark.parametrize("deck", ["stages", "mixture", "push-off", "alloy", *PROTOCOLS])
def test_any_steps_with_any_looks_give_the_files_of_the_command_line(lockstep, deck):
    whole = lockstep.json("run", deck, *CPU, "-o", "whole")
    random = np.random.default_rng(1)
    with start(deck, output=lockstep.folder / "parts") as simulation:
        while simulation.current_step < whole["step"]:
            with contextlib.suppress(InstabilityError):  # Atoms overlap until they are minimised.
                simulation.thermo()
                for name in ARRAYS:
                    setattr(simulation, name, getattr(simulation, name))
            left = whole["step"] - simulation.current_step
            simulation.step(min(left, random.integers(0, whole["step"] // 6)))
        assert (simulation.state_hash, simulation.time) == (whole["state_hash"], whole["time"])
    assert results_in(lockstep.folder / "parts") == results_in(lockstep.folder / "whole")


def test_a_dict_is_a_deck_and_each_step_has_the_hash_of_stop_at(lockstep):
    deck = as_dict("stages")
    deck["system"]["lattice"]["cells"] = np.array([3, 3, 4])
    simulation = Simulation(deck, "cpu", overrides={"seed": np.int64(9)})
    for step in (0, 47, 48, 119):
        simulation.step(step - simulation.current_step)
        line = ("run", "stages", *CPU, "--overwrite", "--stop-at", step)
        assert simulation.state_hash == lockstep.json(*line, seed=9)["state_hash"]
    rows = np.genfromtxt(lockstep.folder / "stages.out/thermo.csv", delimiter=",", names=True)
    for name in set(rows.dtype.names) - {"stage"}:
        assert simulation.thermo()[name] == pytest.approx(rows[name][-1])
    assert (simulation.stage, simulation.units, simulation.backend) == ("cool", "real", "cpu")
    assert simulation.masses[simulation.species.index("Kr")] == pytest.approx(83.798)


def test_changes_give_one_hash_on_every_device(lockstep):
    hashes = set()
    for device in lockstep.json("devices")["devices"]:
        simulation = start("nve", device["backend"], device=device["index"])
        for name in ARRAYS:
            simulation.step(7)
            setattr(simulation, name, 1.001 * getattr(simulation, name))
        simulation.step(7)
        hashes.add((simulation.state_hash, simulation.thermo()["pressure"]))
    assert len(hashes) == 1


@pytest.mark.parametrize("deck", ["langevin", "protocols/brine"])
def test_past_the_end_the_last_stage_goes_on(lockstep, deck):
    with start(deck, output=lockstep.folder / "parts") as simulation:
        simulation.run()
        end = simulation.current_step
        for _ in range(3):
            simulation.step(end // 2)
        found = simulation.state_hash
    stages = as_dict(deck)["run"]
    longer = {f"run.{len(stages) - 1}.steps": stages[-1]["steps"] + 3 * (end // 2)}
    assert lockstep.json("run", deck, *CPU, **longer)["state_hash"] == found
    assert lockstep.json("run", "parts/deck.yaml", *CPU, "-o", "again")["state_hash"] == found
    assert start(deck, output=lockstep.folder / "parts", resume=True).state_hash == found


def test_a_folder_tells_of_changes_and_passes_to_the_next_simulation(lockstep):
    folder = lockstep.folder / "nve.out"
    first = start("nve", output=folder)
    first.velocities *= 2
    first.step(10)
    second = start("nve", output=folder, resume=True)
    assert second.current_step == 10
    second.close()
    lockstep("run", "nve", *CPU, "--resume")
    assert "does not repeat it" in (folder / "deck.yaml").read_text()
    start("nve", output=folder, overwrite=True).run()
    assert "does not repeat it" not in (folder / "deck.yaml").read_text()


def test_the_interpreters_end_stops_a_thread_and_saves(tmp_path):
    script = f"""import lockstep, threading, time
simulation = lockstep.Simulation("{DECKS}/nve.yaml", "cpu", output="run")
threading.Thread(target=simulation.step, args=(10**12,), daemon=True).start()
time.sleep(0.5)"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=300)
    assert checkpoint_step(tmp_path / "run") > 0


def test_a_ramp_cannot_get_longer():
    ramp = {"type": "langevin", "tau": 1, "temperature": {"from": 1, "to": 2}}
    simulation = start("nve", overrides={"run.0.thermostat": ramp})
    with pytest.raises(InputError, match="ends at step 300.*its ramp would change"):
        simulation.step(301)
    assert simulation.current_step == 0


def test_python_and_the_command_line_resume_each_other(lockstep):
    lockstep("run", "stages", *CPU, "-o", "whole")
    folder = lockstep.folder / "stages.out"
    with start("stages", output=folder, overrides={"output.checkpoint.every": 7}) as simulation:
        simulation.step(30)
        assert "another run" in lockstep("run", "stages", "--resume", status=2).stderr
    lockstep("run", "stages", *CPU, "--resume", "--stop-at", 100)
    with pytest.raises(InputError, match="not empty"):
        start("stages", output=folder)
    simulation = start("stages", output=folder, resume=True)
    simulation.run()
    assert (folder / "thermo.csv").read_text() == (lockstep.folder / "whole/thermo.csv").read_text()
    simulation.close()
    assert "Finished before" in lockstep("run", "stages", *CPU, "--resume").stdout
    with pytest.raises(InputError, match="closed"):
        simulation.step()


@pytest.mark.parametrize("deck", ["mixture", "protocols/droplet", "protocols/plane"])
def test_forces_are_the_gradient_at_the_positions_that_are_set(deck):
    simulation = start(deck, overrides={"forces.0.truncation": "force-shift"})
    simulation.step(20)
    positions, forces = simulation.positions, simulation.forces
    move = 1e-3 * forces / np.abs(forces).max()
    energies = []
    for sign in (1, -1):
        simulation.positions = positions + sign * move
        assert simulation.positions == pytest.approx(positions + sign * move, abs=1e-10)
        energies.append(simulation.thermo()["potential"])
    assert (energies[1] - energies[0]) / 2 == pytest.approx((forces * move).sum(), rel=1e-2)


def test_a_box_that_is_set_carries_the_atoms(lockstep):
    simulation = start("nve")
    velocities = simulation.velocities
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
    simulation.box = simulation.box @ turn * (0.8442 / 0.7) ** (1 / 3)
    expected = lockstep.json("energy", "nve", *CPU, system__lattice__density=0.7)
    for name in ("potential", "volume", "pressure"):
        assert simulation.thermo()[name] == pytest.approx(expected[name], rel=1e-5)
    assert simulation.velocities == pytest.approx(velocities, abs=1e-5)


def test_reversed_velocities_lead_back():
    simulation = start("nve")
    positions = simulation.positions
    simulation.step(50)
    simulation.velocities *= -1
    simulation.step(50)
    assert simulation.positions == pytest.approx(positions, abs=1e-5)


def test_forces_that_are_set_act_for_one_step():
    simulation = start("stages")
    simulation.step(50)
    momentum = simulation.masses @ simulation.velocities
    simulation.forces += [0.5, 0, 0]
    assert simulation.forces.mean(axis=0) == pytest.approx([0.5, 0, 0])
    simulation.step(3)
    gain = [0.5 * 4.184e-4 * 5 * len(simulation.masses), 0, 0]
    assert simulation.masses @ simulation.velocities - momentum == pytest.approx(gain, abs=1e-5)


def test_a_force_on_a_virtual_site_acts_on_its_parents():
    stages = [{"steps": 5, "timestep": 1}]
    simulation = start("protocols/brine", overrides={"run": stages})
    simulation.forces += np.outer(simulation.masses == 0, [1, 0, 0])
    simulation.step()
    gain = (simulation.masses == 0).sum() * 4.184e-4
    assert gain > 0.01
    assert (simulation.masses @ simulation.velocities)[0] == pytest.approx(gain, rel=1e-2)


def test_an_open_axis_keeps_its_vector():
    simulation = start("nve", overrides={"system.periodic": [True, True, False]})
    heights = simulation.positions[:, 2]
    with pytest.raises(InputError, match="leave its vector c"):
        simulation.box *= 1.01
    simulation.box *= [[1.01], [1.01], [1]]
    assert simulation.positions[:, 2] == pytest.approx(heights, abs=1e-12)


def test_constraints_hold_through_changes():
    simulation = start("protocols/brine")
    simulation.run()

    def bond():
        return np.linalg.norm(np.subtract(*simulation.positions[:2]))

    length = bond()
    simulation.box *= 1.02
    assert bond() == pytest.approx(length, rel=1e-5)
    simulation.step(5)
    assert bond() == pytest.approx(length, rel=1e-5)


def test_errors_and_warnings_have_the_words_of_the_command_line(lockstep):
    for kind, status, key, value in (
        (InputError, 2, "forces.0.cutof", 3),
        (InstabilityError, 3, "run.0.timestep", 0.1),
    ):
        with pytest.raises(kind) as caught:
            start("nve", overrides={key: value}).run()
        assert (
            str(caught.value) in lockstep("run", "nve", *CPU, status=status, **{key: value}).stderr
        )
    with pytest.raises(ResourceError, match="no device 99"):
        start("nve", device=99)
    with pytest.raises(InputError, match="^deck: unknown key 'unit'"):
        Simulation({"unit": "lj"})
    with pytest.raises(InputError, match="choices are: auto"):
        start("nve", "gpu")
    with pytest.warns(LockstepWarning, match="only its first run"):
        start("nve", overrides={"replicas": 2})


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("positions", np.zeros((499, 3)), "each of the 500 atoms"),
        ("positions", np.zeros(1500), "three columns"),
        ("positions", np.full((500, 3), 1e11), "too far outside"),
        ("velocities", np.full((500, 3), np.nan), "velocity of atom 1 is no number"),
        ("forces", np.full((500, 3), np.inf), "force of atom 1 is no number"),
        ("box", [4, 9, 9], "more than half the box"),
        ("box", np.ones((3, 3)), "box"),
        ("box", np.full((3, 3), np.nan), "box"),
    ],
)
def test_a_wrong_array_is_refused_and_changes_nothing(name, value, words):
    simulation = start("nve")
    before = simulation.state_hash
    with pytest.raises(InputError, match=words):
        setattr(simulation, name, value)
    assert simulation.state_hash == before


def test_an_overlap_can_be_taken_back():
    simulation, other = start("nve"), start("nve")
    positions = simulation.positions
    for one in (simulation, other):
        one.positions = positions + 0.01
    simulation.positions = np.vstack([positions[1], positions[1:]])
    with pytest.raises(InstabilityError, match="atoms 1 .* and 2"):
        simulation.step()
    simulation.positions = positions + 0.01
    for one in (simulation, other):
        one.step(10)
    assert simulation.state_hash == other.state_hash


def test_other_threads_run_meanwhile_and_ctrl_c_stops_at_a_whole_step(lockstep):
    simulation = start("nve")

    def interrupt():
        while not simulation._busy:
            time.sleep(0.01)
        time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.step(10**12)
    signal.signal(signal.SIGINT, handler)
    worker = threading.Thread(target=simulation.step, args=(5,))
    worker.start()
    worker.join()
    alone = lockstep.json("run", "nve", *CPU, run__0__steps=simulation.current_step)
    assert alone["state_hash"] == simulation.state_hash
