"""Input that is too long, too deep or too large, and files that are in the way."""

import os
import re
import subprocess

import lockstep as module
import pytest
from conftest import ROOT

LONG = "a" * 100_000
LONG_PATH = f"run.{LONG[:60_000]}.thermostat.temperature"
NVE = (ROOT / "tests/decks/nve.yaml").read_text()


def confined(lockstep, limit, *words, **settings):
    line = ["prlimit", limit, *lockstep.command(*words, **settings)]
    env = {**os.environ, "OMP_NUM_THREADS": "1"}
    return subprocess.run(
        line, cwd=lockstep.folder, env=env, capture_output=True, text=True, check=False
    )


EXCESSIVE = {
    "brackets": (lambda: "x: " + "[" * 8_000_000, "levels deep"),
    "items": (lambda: "x:\n- [" + "1," * 7_000_000 + "1]", "2000000 values"),
    "dashes": (lambda: "x:\n" + "- " * 100_000 + "1", "levels deep"),
    "unknown keys": (lambda: "".join(f"key{n}: 1\n" for n in range(5000)), "more errors"),
    "key": (lambda: f"sweep:\n  ? run.{LONG}.steps\n  : [1]", "65536 characters"),
    "swept path": (
        lambda: f"exchange: {{every: 5}}\nsweep:\n  ? {LONG_PATH}\n  : [1, 2]",
        "no item of the list",
    ),
    "swept keys": (lambda: "sweep:\n" + "".join(f"  k{n}: [1]\n" for n in range(300)), "256 keys"),
    "name": (lambda: f"groups: {{one: {{species: {LONG}}}}}", "4096 characters"),
    "documents": (lambda: "---\n" * 1_000_000, "one document"),
    "later document": (lambda: "---\n---\nseed: 2", "one YAML document"),
}


@pytest.mark.parametrize("case", EXCESSIVE)
def test_a_deck_past_a_limit_is_refused_briefly_and_in_little_memory(lockstep, case):
    text, message = EXCESSIVE[case]
    (lockstep.folder / "deck.yaml").write_text(NVE + text() + "\n")
    done = confined(lockstep, "--data=300000000", "check", "deck.yaml")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr[:500]
    assert len(done.stderr) < 10_000


def test_a_long_set_takes_little_memory(lockstep):
    ids = "[" + "1," * 30_000 + "2]"
    done = confined(lockstep, "--data=300000000", "check", "nve", groups__some__ids=ids)
    assert done.returncode == 0, done.stderr[:500]


@pytest.mark.parametrize(
    "words",
    [
        ("run", "nve", "--max-time", "1" * 100_000 + ":00:60"),
        ("run", "nve", "--max-time", "1-2-3:00:00"),
        ("run", "nve", "--stop-at", "9" * 100_000),
        ("run", "nve", "--set", "a." * 50_000 + "a=1"),
        ("bench", "--seconds", "nan"),
        ("bench", "--sizes", "nan"),
        ("verify", "--backend", ",".join(["cpu"] * 1000)),
        ("init", LONG),
    ],
    ids=lambda words: " ".join(words)[:30],
)
def test_an_option_past_its_limit_is_refused_briefly(lockstep, words):
    (lockstep.folder / "nve").write_text(NVE)
    done = subprocess.run(
        [*lockstep.command(), *words], cwd=lockstep.folder, capture_output=True, check=False
    )
    assert (done.returncode, len(done.stderr) < 10_000) == (2, True)


@pytest.mark.parametrize("limit", ["--as=1000000000", "--data=1000000000"])
@pytest.mark.parametrize("command", [("check",), ("run", "--backend", "cpu")])
def test_a_replicated_water_box_is_refused_with_the_size_needed(lockstep, limit, command):
    deck = ROOT / "inputs/water.yaml"
    done = confined(lockstep, limit, *command, deck, system__replicate="[30, 30, 29]")
    assert done.returncode == 4
    assert re.search(r"40089600 atoms .*need about [\d.]+ GB of memory, and 'ulimit", done.stderr)


def test_the_size_needed_counts_the_topology(lockstep):
    line = ("--data=250000000", "run", "--backend", "cpu")
    water = confined(lockstep, *line, ROOT / "inputs/water.yaml", system__replicate="[6, 6, 5]")
    assert re.match("276480 atoms with 305 neighbours each need about 0.3", water.stderr)
    amines = confined(lockstep, line[0], "check", "protocols/amines", system__replicate=[40] * 3)
    assert (amines.returncode, "just to be set up" in amines.stderr) == (4, True)


def test_a_run_that_fits_its_limit_is_let_through_and_a_larger_one_is_not(lockstep):
    line = ("--data=120000000", "run", "nve", "--backend", "cpu", "--stop-at", 1, "--overwrite")
    fitting = confined(lockstep, *line, system__lattice__cells="[29, 29, 29]")
    assert fitting.returncode == 0, fitting.stderr
    larger = confined(lockstep, *line, system__lattice__cells="[40, 40, 40]")
    assert (larger.returncode, "need about 0.16 GB" in larger.stderr) == (4, True), larger.stderr


def test_python_refuses_values_that_no_deck_can_hold():
    endless = {}
    endless["system"] = endless
    for deck in (endless, {"run": range(10**12)}, {(1, 2): 3}, "nve\0.yaml"):
        with pytest.raises(module.InputError):
            module.Simulation(deck)
    with pytest.raises(module.InputError, match="threads"):
        module.Simulation(ROOT / "tests/decks/nve.yaml", threads=2**40)


def test_python_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "thermo.csv").write_text("mine")
    for options in ({}, {"resume": True}):
        with pytest.raises(module.InputError):
            module.Simulation(ROOT / "tests/decks/nve.yaml", "cpu", output=tmp_path, **options)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"thermo.csv": "mine"}


def test_init_replaces_no_link_and_no_file_that_it_did_not_write(lockstep):
    deck = lockstep.folder / "lj-melt.yaml"
    deck.symlink_to("elsewhere/deck.yaml")
    assert "--overwrite" in lockstep("init", "lj-melt", status=2).stderr
    deck.unlink()
    partial = lockstep.folder / "lj-melt.yaml.partial"
    partial.write_text("mine")
    lockstep("init", "lj-melt")
    assert partial.read_text() == "mine"
    from_windows = (ROOT / "inputs/lj-melt.yaml").read_bytes().replace(b"\n", b"\r\n")
    deck.write_bytes(from_windows)
    assert "Kept" in lockstep("init", "lj-melt").stdout
    assert deck.read_bytes() == from_windows


def test_a_cutoff_that_looks_like_nanometres_gets_a_warning(lockstep):
    for cutoff, warns in (("0.9", True), ("0.9 nm", False)):
        (lockstep.folder / "a.yaml").write_text(
            "units: metal\n"
            "system: {lattice: {type: fcc, density: 0.021, cells: [4, 4, 4], species: Ar}}\n"
            f"forces: [{{type: lj, cutoff: {cutoff},\n"
            "          coefficients: {Ar: {epsilon: 0.01, sigma: 3.4}}}]\n"
            "run: [{steps: 1, timestep: 0.005}]\n"
        )
        assert ("write '0.9 nm'" in lockstep("check", "a.yaml").stderr) == warns
