"""`mpirun lockstep run`."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM
from outputs import results_in

pytestmark = pytest.mark.skipif(
    not Path(PROGRAM).with_name("lockstep-mpi.so").exists(),
    reason="This build has no MPI",
)

CPU = ("--backend", "cpu")
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet", "--bind-to", "none"]
FRAMES = {"output__trajectory": "{every: 20, fields: [velocity, force, energy]}"}


def launch(lockstep, line, status=0, **env):
    done = subprocess.run(
        [*MPIRUN, *map(str, line)],
        cwd=lockstep.folder,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == status, done.stderr
    return done


def on_ranks(lockstep, ranks, *words, status=0, **settings):
    return launch(lockstep, ["-n", ranks, *lockstep.command("run", *words, **settings)], status)


@pytest.mark.parametrize(
    ("deck", "size", "counts"),
    [
        ("mixture", {"system__replicate": "[4, 4, 4]"}, (1, 2, 3, 4, 8)),
        ("protocols/metal", {"system__replicate": "[3, 2, 2]"}, (3, 8)),
        ("carbide", {"system__replicate": "[2, 2, 2]"}, (4,)),
        ("learned", {"system__replicate": "[2, 2, 1]"}, (3,)),
        ("protocols/brine", {"system__water__molecules": 900}, (2, 8)),
        ("protocols/beads", {"system__replicate": "[4, 2, 2]", "system__reference": "null"}, (3,)),
    ],
)
def test_any_number_of_ranks_gives_the_same_files(lockstep, deck, size, counts):
    alone = lockstep.json("run", deck, *CPU, "-o", "alone", **size, **FRAMES)
    for ranks in counts:
        done = on_ranks(lockstep, ranks, deck, *CPU, "-o", ranks, "--json", **size, **FRAMES)
        found = json.loads(done.stdout)
        assert (found["ranks"], found["state_hash"]) == (ranks, alone["state_hash"])
        assert results_in(lockstep.folder / str(ranks)) == results_in(lockstep.folder / "alone")
        assert done.stderr.count("Back end") == 1
    assert all(rank["atoms_and_copies"] < found["atoms"] for rank in found["by_rank"])


def test_a_checkpoint_goes_on_with_other_ranks_and_back_ends(lockstep):
    deck = "protocols/barostat"
    lockstep("run", deck, *CPU, "-o", "alone", **FRAMES)
    on_ranks(lockstep, 4, deck, *CPU, "--stop-at", 23, **FRAMES)
    line = (deck, "--backend", "opencl,cpu", "--resume", "--stop-at", 71, "--json")
    mixed = json.loads(on_ranks(lockstep, 3, *line, **FRAMES).stdout)
    assert [rank["backend"] for rank in mixed["by_rank"]] == ["opencl", "cpu", "opencl"]
    assert [rank["bytes_staged"] > 0 for rank in mixed["by_rank"]] == [True, False, True]
    assert all(rank["bytes_staged"] < rank["bytes_sent"] for rank in mixed["by_rank"])
    lockstep("run", deck, *CPU, "--resume", **FRAMES)
    assert results_in(lockstep.folder / "barostat.out") == results_in(lockstep.folder / "alone")
    assert "Finished before" in on_ranks(lockstep, 2, deck, *CPU, "--resume", **FRAMES).stdout


def test_only_the_first_rank_reads_the_structure(lockstep):
    lockstep("run", "nve", *CPU, "-o", "start")
    deck = "units: lj\nsystem: {file: start/checkpoint.h5}\nrun: [{steps: 30, timestep: 0.005}]\n"
    deck += "forces: [{type: lj, cutoff: 2, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]\n"
    for folder in (lockstep.folder, lockstep.folder / "empty"):
        folder.mkdir(exist_ok=True)
        (folder / "d.yaml").write_text(deck)
    line = lockstep.command("run", "d.yaml", *CPU, "--json")
    found = launch(lockstep, ["-n", 1, *line, ":", "-n", 2, "-wdir", "empty", *line])
    alone = lockstep.json("run", "d.yaml", *CPU, "-o", "alone")
    assert json.loads(found.stdout)["state_hash"] == alone["state_hash"]


def test_the_bytes_sent_include_the_mesh(lockstep):
    def bytes_with(mesh):
        settings = {"system__water__molecules": 900, "run": "[{steps: 10, timestep: 1 fs}]"}
        settings["forces__0__electrostatics"] = f"{{method: pme, mesh: {mesh}}}"
        line = ("protocols/brine", *CPU, "--overwrite", "--json")
        found = json.loads(on_ranks(lockstep, 2, *line, **settings).stdout)
        return sum(rank["bytes_sent"] for rank in found["by_rank"])

    # Half of the spectrum changes its rank, there and back.
    more_modes = 64 * 64 * 33 - 32 * 32 * 17
    assert bytes_with([64, 64, 64]) - bytes_with([32, 32, 32]) > 10 * 8 * more_modes


def test_a_sweep_is_dealt_out(lockstep):
    sweep = {
        "run__0__thermostat": "{type: bussi, tau: 0.1}",
        "sweep": "{run.0.thermostat.temperature: [1, 1.02]}",
        "exchange": "{every: 25}",
        "replicas": 4,
    }
    lockstep("run", "nve", *CPU, "-o", "alone", **sweep)
    assert "4 to do" in on_ranks(lockstep, 3, "nve", *CPU, "--stop-at", 110, **sweep).stderr
    on_ranks(lockstep, 5, "nve", *CPU, "--resume", **sweep)
    assert results_in(lockstep.folder / "nve.out") == results_in(lockstep.folder / "alone")


def test_a_sweep_tells_the_warnings_of_every_rank(lockstep):
    sweep = {
        "run__0__thermostat": "{type: bussi, tau: 0.1, temperature: 1}",
        "sweep": "{system.velocities: [{temperature: 1}, null, null]}",
    }
    assert on_ranks(lockstep, 3, "nve", *CPU, **sweep).stderr.count("begin at rest") == 1


def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(lockstep):
    line = [*MPIRUN, "-n", "2", *lockstep.command("run", "nve", *CPU, "--json", run__0__steps=1e6)]
    with subprocess.Popen(line, cwd=lockstep.folder, stdout=subprocess.PIPE) as run:
        while run.poll() is None and not (lockstep.folder / "nve.out/thermo.csv").exists():
            time.sleep(0.05)
        subprocess.run(["pkill", "-USR1", "--newest", "--parent", str(run.pid)], check=True)
        found = json.loads(run.communicate(timeout=300)[0])
    assert (run.returncode, found["status"]) == (0, "stopped")
    alone = lockstep.json("run", "nve", *CPU, "-o", "alone", run__0__steps=found["step"])
    assert alone["state_hash"] == found["state_hash"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (("--set", "forces.0.cutof=3"), 2, "unknown key 'cutof'"),
        (("--nonsense",), 2, "Run with --help"),
        (("--set", "performance.neighbor_list=false"), 2, "needs a neighbour list"),
        (("--set", "run.0.timestep=0.1"), 3, "The last good state is in"),
        (("-o", "/dev/null/x"), 4, "cannot create"),
    ],
)
def test_an_error_of_all_is_told_once(lockstep, words, status, message):
    done = on_ranks(lockstep, 3, "nve", *CPU, *words, "--json", status=status)
    assert done.stderr.count(message) == 1
    assert message in json.loads(done.stdout)["error"]


def test_a_box_that_outgrows_the_mesh_ends_all_with_a_checkpoint(lockstep):
    (lockstep.folder / "d.yaml").write_text(
        "units: real\nsystem: {water: {model: spce, molecules: 216}}\n"
        "forces: [{type: topology, cutoff: 6}]\n"
        "run: [{steps: 5, timestep: 1 fs}, {steps: 5, deform: {x: {strain: 80}}}]\n"
    )
    alone = lockstep.json("run", "d.yaml", *CPU, "-o", "alone", status=3)
    found = json.loads(on_ranks(lockstep, 2, "d.yaml", *CPU, "--json", status=3).stdout)
    assert "the mesh would need" in found["error"]
    assert (found["step"], found["state_hash"]) == (5, alone["state_hash"])
    assert (lockstep.folder / "d.out/checkpoint.h5").exists()


def test_an_error_of_one_ends_all_with_one_message(lockstep):
    usual = lockstep.command("run", "nve", *CPU)
    for other, status, message in (
        ([*usual, "--device", "99"], 4, "rank 1: the cpu back end has no device 99"),
        ([*usual, "--set", "seed=2"], 2, "different decks"),
    ):
        done = launch(lockstep, ["-n", 1, *usual, ":", "-n", 2, *other], status)
        assert done.stderr.count(message) == 1


def test_a_full_disk_ends_all(lockstep):
    line = lockstep.command("run", "nve", *CPU, output__trajectory="{every: 1}")
    limited = ["--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo", "-n", 2, "prlimit"]
    done = launch(lockstep, [*limited, "--fsize=500000", *line], 4, PMIX_MCA_gds="hash")
    assert done.stderr.count("cannot write") == 1


def test_a_rank_that_runs_out_of_memory_ends_all(lockstep):
    line = lockstep.command("run", "nve", *CPU, "--json", system__lattice__cells="[70, 70, 70]")
    done = launch(lockstep, ["-n", 1, *line, ":", "-n", 1, "prlimit", "--data=250000000", *line], 4)
    assert done.stderr.count("rank 1: ") == 1
    assert json.loads(done.stdout)["error"].startswith("rank 1: ")


def test_without_the_plugin_the_program_runs_alone_and_says_what_ranks_need(lockstep):
    line = lockstep.command("run", "nve", *CPU)
    line[0] = shutil.copy(line[0], lockstep.folder)
    assert launch(lockstep, ["-n", 2, *line], 4).stderr.count("lockstep-mpi.so") == 1
    launch(lockstep, ["-n", 1, *line])
