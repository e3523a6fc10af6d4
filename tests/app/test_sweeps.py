"""Many runs from one deck."""

import csv
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from outputs import results_in

CPU = ("--backend", "cpu")
LIQUID = """units: lj
system:
  lattice: {type: fcc, density: 0.8, cells: [3, 3, 3], species: Ar}
  velocities: {temperature: 1}
forces: [{type: lj, cutoff: 2.2, truncation: shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run: [{steps: 200, timestep: 0.004, thermostat: {type: langevin, temperature: 1, tau: 0.2}}]
output: {thermo: {every: 10}, trajectory: {every: 50}}
"""
TEMPERATURE = "run.0.thermostat.temperature"
GRID = f"""sweep:
  system.lattice.density: [0.7, 0.9]
  {TEMPERATURE}, system.velocities.temperature: [1, 2]
replicas: 2
"""
LADDERS = f"sweep: {{{TEMPERATURE}: [1, 1.1, 1.2]}}\nreplicas: 2\nexchange: {{every: 20}}\n"


def deck(lockstep, more, base=LIQUID):
    (lockstep.folder / "s.yaml").write_text(base + more)
    return "s.yaml"


def table(folder):
    with open(folder / "sweep.csv") as file:
        return list(csv.DictReader(file))


def expect_as_alone(lockstep, folder):
    for row in table(folder):
        own = folder / row["run"]
        status = 3 if row["status"] == "failed" else 0
        line = ("run", own / "deck.yaml", *CPU, "-o", "alone", "--overwrite")
        alone = lockstep.json(*line, status=status)
        assert (alone.get("state_hash") or "") == row["state_hash"]
        if row["state_hash"]:
            for name in ("thermo.csv", "trajectory.h5"):
                assert (own / name).read_bytes() == (lockstep.folder / "alone" / name).read_bytes()


def test_each_run_is_what_its_own_deck_gives_alone(lockstep):
    done = lockstep("run", deck(lockstep, GRID), *CPU, seed=7)
    assert "8 to do in 1 batch" in done.stderr
    rows = table(lockstep.folder / "s.out")
    assert [(r["system.lattice.density"], r[TEMPERATURE], r["seed"]) for r in rows] == [
        (density, temperature, seed)
        for density in ("0.7", "0.9")
        for temperature in "12"
        for seed in "78"
    ]
    assert len({row["state_hash"] for row in rows}) == 8
    expect_as_alone(lockstep, lockstep.folder / "s.out")


def test_runs_that_cannot_share_launches_go_in_turn(lockstep):
    sweep = """sweep:
  - {forces.0.cutoff: [2, 2.2], system.lattice.cells: [[3, 3, 3], [4, 3, 3]]}
  - {run.0.steps: [50], run.0.thermostat: [null, {type: bussi, temperature: 1, tau: 1}]}
"""
    assert "6 to do in 6 batches" in lockstep("run", deck(lockstep, sweep), *CPU).stderr
    rows = table(lockstep.folder / "s.out")
    assert (rows[1]["system.lattice.cells"], rows[4]["forces.0.cutoff"]) == ("[4, 3, 3]", "")
    expect_as_alone(lockstep, lockstep.folder / "s.out")


def test_runs_whose_meshes_come_to_differ_part(lockstep):
    brine = (lockstep.root / "tests/decks/protocols/brine.yaml").read_text()
    sweep = "sweep: {run.2.deform: [null, {x: {strain: 0.3}}, null]}\n"
    done = lockstep("run", deck(lockstep, sweep, brine), *CPU)
    assert "in 1 batch" in done.stderr
    expect_as_alone(lockstep, lockstep.folder / "s.out")


def test_a_run_that_blows_up_is_reported_and_the_others_go_on(lockstep):
    sweep = """sweep:
  - {run.0.timestep: [0.004, 0.06, 0.003]}
  - system.lattice:
      - {basis: [[0, 0, 0], [0.001, 0, 0]], constant: 2, cells: [3, 3, 6], species: Ar}
"""
    for flags in ((), ("--resume",)):
        done = lockstep("run", deck(lockstep, sweep), *CPU, *flags, status=3)
        assert "2 of 4 runs became unstable" in done.stderr
        assert "run 0001: step" in done.stderr
        rows = table(lockstep.folder / "s.out")
        assert [row["status"] for row in rows] == ["finished", "failed"] * 2
    assert 0 < int(rows[1]["step"]) < 200
    expect_as_alone(lockstep, lockstep.folder / "s.out")


@pytest.mark.parametrize("sweep", [GRID, LADDERS])
def test_a_sweep_resumes_exactly(lockstep, sweep):
    name = deck(lockstep, sweep)
    whole = lockstep.json("run", name, *CPU, "-o", "whole")
    for stop in (0, 20, 73):
        part = lockstep.json("run", name, *CPU, "--resume", "--stop-at", stop)
        assert (part["status"], part["results"][-1]["step"]) == ("stopped", stop)
    for _ in range(2):
        assert lockstep.json("run", name, *CPU, "--resume")["state_hash"] == whole["state_hash"]
        assert results_in(lockstep.folder / "s.out") == results_in(lockstep.folder / "whole")


@pytest.mark.parametrize("sweep", [GRID, LADDERS])
def test_a_sweep_comes_through_kills(lockstep, sweep):
    name = deck(lockstep, sweep)
    settings = {"run__0__steps": 2000, "output__checkpoint": "{every: 30}"}
    begun = time.monotonic()
    lockstep("run", name, *CPU, "-o", "whole", **settings)
    length = time.monotonic() - begun
    for part in np.random.default_rng(1).uniform(0.05, 0.2, 8):
        line = lockstep.command("run", name, *CPU, "--resume", **settings)
        with subprocess.Popen(line, cwd=lockstep.folder, stderr=subprocess.DEVNULL) as run:
            time.sleep(part * length)
            run.kill()
        assert run.returncode in (0, -signal.SIGKILL)
    lockstep("run", name, *CPU, "--resume", **settings)
    assert results_in(lockstep.folder / "s.out") == results_in(lockstep.folder / "whole")


@pytest.mark.parametrize(("in_place", "waiting"), [((), (0, 2)), ((0,), (2, 4)), ((), (0, 2, 4))])
def test_a_ladder_takes_all_of_its_new_checkpoints_or_none(lockstep, in_place, waiting):
    name = deck(lockstep, LADDERS)
    whole = lockstep.json("run", name, *CPU, "-o", "whole")
    folder, later = lockstep.folder / "s.out", lockstep.folder / "later"
    lockstep("run", name, *CPU, "--stop-at", 50)
    shutil.copytree(folder, later)
    lockstep("run", name, *CPU, "-o", later, "--resume", "--stop-at", 130)
    for run in (*in_place, *waiting):
        own = later / f"{run:04}"
        if run in waiting:
            os.rename(own / "checkpoint.h5", own / "checkpoint.next.h5")
        shutil.copytree(own, folder / own.name, dirs_exist_ok=True)
    assert lockstep.json("run", name, *CPU, "--resume")["state_hash"] == whole["state_hash"]
    assert results_in(folder) == results_in(lockstep.folder / "whole")


def test_a_ladder_goes_on_past_a_rung_that_blows_up(lockstep):
    name = deck(lockstep, f"sweep: {{{TEMPERATURE}: [1, 1.1, 5000]}}\nexchange: {{every: 20}}\n")
    whole = lockstep.json("run", name, *CPU, "-o", "whole", status=3)
    assert [run["status"] for run in whole["results"]] == ["finished", "finished", "failed"]
    lockstep("run", name, *CPU, "--stop-at", 150)
    assert lockstep.json("run", name, *CPU, "--resume", status=3)["results"] == whole["results"]


def test_a_sweep_can_get_longer_and_larger_but_not_other(lockstep):
    name = deck(lockstep, "replicas: 2\n")
    lockstep("run", name, *CPU)
    more = {"replicas": 3, "run__0__steps": 300}
    grown = lockstep.json("run", name, *CPU, "--resume", **more)
    assert grown["results"] == lockstep.json("run", name, *CPU, "-o", "whole", **more)["results"]
    done = lockstep("run", name, *CPU, "--resume", seed=5, status=2, **more)
    assert "cannot resume, since seed was 1 and is now 5" in done.stderr
    done = lockstep("run", name, *CPU, "--resume", status=2, run__0__steps=300)
    assert "had 3 runs and now has 2" in done.stderr
    assert "holds a sweep" in lockstep("run", "nve", "-o", "s.out", "--resume", status=2).stderr


def test_a_ladder_cannot_grow(lockstep):
    name = deck(lockstep, LADDERS.replace("replicas: 2", ""))
    lockstep("run", name, *CPU, "--stop-at", 50)
    more = f"sweep.{TEMPERATURE}=[1, 1.1, 1.2, 1.3]"
    assert "in another way" in lockstep("run", name, "--resume", "--set", more, status=2).stderr


def test_only_stages_at_the_rungs_temperatures_exchange(lockstep):
    bath = "{type: bussi, tau: 0.1, temperature: %s}"
    stages = f"""[{{name: melt, steps: 40, timestep: 0.004, thermostat: {bath % 2}}},
        {{name: cool, steps: 40, thermostat: {bath % "{from: 2}"}}},
        {{name: hold, steps: 80, thermostat: {bath % 1}}}]"""
    key = "run.hold.thermostat.temperature, run.cool.thermostat.temperature.to"
    name = deck(lockstep, f"sweep:\n  {key}: [1, 1.1]\nexchange: {{every: 20}}\n")
    lockstep("run", name, *CPU, run=stages)
    tries = np.loadtxt(lockstep.folder / "s.out/0000/exchange.csv", delimiter=",", skiprows=1)
    assert list(tries[:, 0]) == [120, 160]
    done = lockstep("check", name, run=stages, exchange__stages="[melt]", status=2)
    assert "does not give it the rungs' temperatures" in done.stderr
    assert "fewer steps" in lockstep("check", name, run=stages, exchange__every=500).stderr


@pytest.mark.parametrize("name", ["sweep.yaml", "sweep.csv", "summary.json"])
def test_a_sweep_spares_a_users_file_with_one_of_its_names(lockstep, name):
    (lockstep.folder / name).write_text("mine")
    line = ("run", deck(lockstep, "replicas: 2\n"), *CPU, "-o", ".", "--overwrite")
    assert "not from a sweep" in lockstep(*line, status=2).stderr
    assert (lockstep.folder / name).read_text() == "mine"


def test_overwrite_removes_only_a_sweeps_own_files(lockstep):
    name = deck(lockstep, "replicas: 4\n")
    folder = lockstep.folder / "s.out"
    lockstep("run", name, *CPU)
    (folder / "0003/notes.txt").write_text("mine")
    assert "not empty" in lockstep("run", name, *CPU, status=2).stderr
    done = lockstep("run", folder / "0002/deck.yaml", "-o", folder, "--overwrite", status=2)
    assert "its own input" in done.stderr
    shutil.copytree(folder / "0001", folder / "2026")
    lockstep("run", name, *CPU, "--overwrite", replicas=2)
    assert (folder / "2026/checkpoint.h5").exists()
    assert sorted(path.name for path in folder.glob("0*")) == ["0000", "0001", "0003"]
    assert [path.name for path in (folder / "0003").iterdir()] == ["notes.txt"]


def test_the_table_has_the_means_of_analyze_thermo_and_can_be_plotted(lockstep):
    lockstep("run", deck(lockstep, GRID), *CPU, run__0__steps=1000)
    rows = table(lockstep.folder / "s.out")
    for found in lockstep.json("analyze", "thermo", "s.out/0005")["results"]:
        assert float(rows[5][found["column"]]) == pytest.approx(found["mean"], rel=1e-8)
        assert float(rows[5][found["column"] + "_error"]) == pytest.approx(found["error"], rel=1e-8)
    points = lockstep.json("analyze", "sweep", "s.out", "--against", "density")["results"]
    assert [point["system.lattice.density"] for point in points] == ["0.7", "0.9"] * 2
    pair = [[float(rows[n][key]) for n in (4, 5)] for key in ("pressure", "pressure_error")]
    assert points[1]["pressure"] == pytest.approx(np.mean(pair[0]))
    assert points[1]["pressure_error"] == pytest.approx(np.hypot(*pair[1]) / 2)
    assert (lockstep.folder / "s-sweep.png").stat().st_size > 5000
    assert "is a sweep" in lockstep("analyze", "rdf", "s.out", status=2).stderr


def test_a_plot_tells_of_unfinished_runs_and_ignores_a_row_of_totals(lockstep):
    lockstep("run", deck(lockstep, GRID), *CPU, "--stop-at", 150, run__0__name="hold")
    rows = table(lockstep.folder / "s.out")
    assert {row["stage"] for row in rows} == {"hold"}
    before = lockstep.json("analyze", "sweep", "s.out")["results"]
    with open(lockstep.folder / "s.out/sweep.csv", "a") as file:
        file.write("Total" + ",1" * (len(rows[0]) - 1) + "\n")
    assert lockstep.json("analyze", "sweep", "s.out")["results"] == before
    assert "8 of 8 runs have not finished" in lockstep("analyze", "sweep", "s.out").stderr


def test_exchange_keeps_each_ensemble_and_accepts_as_theory_says(lockstep):
    """32 atoms on springs have a potential energy with the gamma distribution of order 48."""
    springs = """units: lj
system: {lattice: {type: fcc, density: 0.01, cells: [2, 2, 2], species: Ar}}
forces: [{type: lj, cutoff: 2, coefficients: {Ar: {epsilon: 0, sigma: 1}}}]
run:
  - {steps: 60000, timestep: 0.02, restrain: {group: all, k: 25},
     thermostat: {type: langevin, tau: 0.2}}
output: {thermo: {every: 10, columns: [conserved]}, trajectory: false}
exchange: {every: 25}
"""
    temperatures = [1, 1.15, 1.4]
    name = deck(lockstep, f"sweep: {{{TEMPERATURE}: {temperatures}}}\n", springs)
    assert "Acceptance in ladder 0" in lockstep("run", name, *CPU, "--threads", 1).stdout
    rows = table(lockstep.folder / "s.out")
    energies = np.random.default_rng(1).gamma(48, size=(3, 200000)).T * temperatures
    for n, row in enumerate(rows):
        thermo = np.genfromtxt(
            lockstep.folder / f"s.out/{n:04}/thermo.csv", delimiter=",", names=True
        )
        assert abs(float(row["potential"]) - 48 * temperatures[n]) < 4 * float(
            row["potential_error"]
        )
        assert thermo["potential"][100:].var() == pytest.approx(48 * temperatures[n] ** 2, rel=0.1)
        assert np.abs(np.diff(thermo["conserved"])).max() < 0.5
        if n < 2:
            gap = 1 / temperatures[n] - 1 / temperatures[n + 1]
            expected = np.minimum(1, np.exp(gap * (energies[:, n] - energies[:, n + 1]))).mean()
            assert float(row["acceptance"]) == pytest.approx(expected, abs=4 * 0.5 / 1200**0.5)
    assert [row["attempts"] for row in rows] == ["1200", "1200", "0"]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("sweep: {system.lattice.densty: [1]}", "Did you mean 'density'?"),
        (
            "sweep: {forces.0.cutoff: [2, -1]}",
            "That is in run 0001 of the sweep, forces.0.cutoff: -1",
        ),
        ("sweep: {seed: []}", "must have from 1 to"),
        ("sweep: {replicas: [1, 2]}", "belongs to the whole sweep"),
        ("sweep: {run.0.steps: [1], run: [[]]}", "would undo the sweep of run.0.steps"),
        ("sweep: {run.0.steps: [1], run.00.time: [1]}", "would undo the sweep of run.0.steps"),
        ("sweep: {seed: [1, 2]}\nreplicas: 60000", "over 100000 runs"),
        ("sweep: {seed: [5, 1, 3]}\nreplicas: 3", "some runs would be the same"),
        ("replicas: 0", "replicas must be positive"),
        ("exchange: {every: 10}", "gives a thermostat two or more temperatures"),
        (LADDERS.replace("20}", "20, stages: [nope]}"), "no stage has the name 'nope'"),
        (LADDERS.replace("]}", "], run.0.thermostat.type: [nose-hoover]}"), "cannot exchange"),
    ],
)
def test_a_wrong_sweep_is_refused_before_anything_is_written(lockstep, more, words):
    for command in ("check", "run"):
        assert words in lockstep(command, deck(lockstep, more), status=2).stderr
    assert not (lockstep.folder / "s.out").exists()


def test_set_can_change_a_sweep_and_other_commands_take_its_first_run(lockstep):
    name = deck(lockstep, GRID)
    assert lockstep.json("check", name, sweep__system__lattice__density="[0.8]")["runs"] == 4
    assert (
        "would undo --set" in lockstep("check", name, system__lattice__density=1, status=2).stderr
    )
    assert lockstep.json("check", name, sweep__system__velocities__temperature="[1]")["runs"] == 4
    named = {"run__0__name": "hold", "run__hold__thermostat__temperature": 1}
    assert "would undo --set" in lockstep("check", name, **named, status=2).stderr
    assert "only its first run" in lockstep("energy", name, *CPU).stderr
    name = deck(lockstep, "sweep: [{seed: [1]}, {run.0.steps: [1]}]")
    assert lockstep.json("check", name, sweep__1__run__0__steps="[1, 2]")["runs"] == 3
