"""Restraints by stage, their reference structure, and the removal of drift."""

import h5py
import numpy as np
import pytest
from conftest import ROOT

CPU = ("--backend", "cpu")
BEADS = ROOT / "tests/decks/protocols/beads.yaml"
STILL = "steps: 4, timestep: 1, freeze: all"


def thermo(lockstep, folder="beads.out"):
    return np.genfromtxt(lockstep.folder / folder / "thermo.csv", delimiter=",", names=True)


def frozen_run(lockstep, *stages):
    """The restraints' energy at each step after the first, while nothing moves."""
    run = ", ".join(f"{{{STILL}, {stage}}}" for stage in stages)
    lockstep("run", BEADS, *CPU, run=f"[{run}]", output__thermo="{every: 1, columns: [restraints]}")
    return thermo(lockstep)["restraints"][1:].reshape(-1, 4)


def test_each_stage_has_the_restraints_of_its_own_defines(lockstep):
    held, twisted, both, none = frozen_run(
        lockstep, "defines: HELD=500", "defines: TWISTED", "defines: [HELD=500, TWISTED]", "name: x"
    )[:, 0]
    assert min(held, twisted) > 1
    assert both == pytest.approx(held + twisted)
    assert none == 0


def test_ramps_scale_the_topologys_restraints_and_a_stages(lockstep):
    names = "defines: [HELD=500, TWISTED]"
    whole, fading, spring, growing = frozen_run(
        lockstep,
        names,
        names + ", restraint_scale: {from: 1, to: 0}",
        "restrain: {group: solvent, k: 2}",
        "restrain: {group: solvent, k: {from: 0, to: 2}}",
    )
    assert fading == pytest.approx(whole * [0.75, 0.5, 0.25, 0], abs=1e-5)
    assert growing == pytest.approx(spring * [0.25, 0.5, 0.75, 1])
    read = [
        np.loadtxt(
            ROOT / "tests/data/molecules" / name, skiprows=62, max_rows=50, usecols=(3, 4, 5)
        )
        for name in ("beads.gro", "beads-held.gro")
    ]
    assert spring[0] == pytest.approx(100 * ((read[0] - read[1]) ** 2).sum(), rel=1e-5)


@pytest.mark.parametrize("backend", ["cpu", "reference"])
def test_energy_counts_the_restraints_of_the_first_stage(lockstep, backend):
    stage = "defines: [HELD=500, TWISTED], restrain: {group: solvent, k: 2}"
    found = lockstep.json("energy", BEADS, "--backend", backend, run=f"[{{{STILL}, {stage}}}]")
    assert found["terms"]["restraint"] == pytest.approx(frozen_run(lockstep, stage)[0, 0], rel=1e-4)


def test_the_reference_outlasts_a_new_run_and_its_resume(lockstep):
    stage = "timestep: 10, defines: HELD=500, barostat: {type: c-rescale, pressure: 1, tau: 2 ps, "
    stage += "modulus: 1 GPa, temperature: 300}"
    lockstep("run", BEADS, *CPU, run=f"[{{steps: 30, {stage}}}]")
    later = {
        "system__file": lockstep.folder / "beads.out/checkpoint.h5",
        "system__reference": "null",
    }
    later["run"] = f"[{{steps: 20, {stage}}}]"
    whole = lockstep.json("run", BEADS, *CPU, "--output", "next", **later)
    ends = thermo(lockstep)["restraints"][-1], thermo(lockstep, "next")["restraints"][0]
    assert ends[0] == pytest.approx(ends[1], rel=1e-5)
    lockstep("run", BEADS, *CPU, "--output", "parts", "--stop-at", 7, **later)
    parts = lockstep.json("run", BEADS, *CPU, "--output", "parts", "--resume", **later)
    assert parts["state_hash"] == whole["state_hash"]


def test_drift_is_removed_from_each_group_and_costs_it_three_degrees(lockstep):
    stage = "{steps: 1, timestep: 0.01, velocities: {temperature: 300}, "
    stage += "remove_drift: {groups: [solute, solvent]}}"
    output = "{thermo: {every: 1}, trajectory: {every: 1, fields: [velocity]}}"
    lockstep("run", BEADS, *CPU, run=f"[{stage}]", output=output)
    with h5py.File(lockstep.folder / "beads.out/trajectory.h5") as file:
        particles = next(iter(file["particles"].values()))
        momenta = particles["mass"][:][:, None] * particles["velocity/value"][:]
    for atoms in (slice(0, 60), slice(60, None)):
        before, after = np.linalg.norm(momenta[:, atoms].sum(axis=1), axis=1)
        assert after < 0.01 * before
    first = thermo(lockstep)[0]
    degrees = 2 * first["kinetic"] / (0.0019872043 * first["temperature"])
    assert degrees == pytest.approx(3 * (4 * 6 + 50) - 4 * 6 - 6)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"run__1__defines": "HLED"}, "no file of the topology asks for 'HLED'"),
        ({"run__0__restraint_scale": "{from: 1, to: 0}"}, "can have no ramp"),
        ({"run__2__remove_drift__groups": "[all, solute]"}, "share atoms"),
        ({"run__2__remove_drift__groups": "anchor"}, "constraints tie atoms"),
        (
            {"system__reference__file": ROOT / "tests/data/molecules/mixture.gro"},
            "must have the atoms of system.file",
        ),
        ({"forces__0__cutoff": 13.1}, "more than 12.9974, the longest that this box allows"),
    ],
)
def test_bad_settings_are_refused(lockstep, settings, cause):
    assert cause in lockstep("check", BEADS, status=2, **settings).stderr


def test_a_stage_cannot_change_the_force_field(lockstep):
    done = lockstep("check", "protocols/amines", status=2, run__0__defines="FLEXIBLE")
    assert "change more of the topology than its restraints" in done.stderr
    done = lockstep("check", "protocols/brine", status=2, run__0__defines="POSRES")
    assert "no GROMACS topology" in done.stderr


def test_diffusion_leaves_out_the_atoms_that_the_topology_restrains(lockstep):
    argon = "[ moleculetype ]\n{0} 1\n[ atoms ]\n1 {0} 1 {0} {0} 1 0\n"
    (lockstep.folder / "a.top").write_text(
        "[ defaults ]\n1 2 no 1 1\n[ atomtypes ]\nA 18 40 0 A 0.3 0.1\nB 18 40 0 A 0.3 0.1\n"
        + argon.format("A")
        + "[ position_restraints ]\n1 1 1000 1000 1000\n"
        + argon.format("B")
        + "[ system ]\nargon\n[ molecules ]\nA 32\nB 32\n"
    )
    lines = [
        f"{n + 1:5}{'AB'[n // 32]:5}{'AB'[n // 32]:>5}{n + 1:5}" + "".join(f"{x:8.3f}" for x in at)
        for n, at in enumerate(0.6 * np.array(list(np.ndindex(4, 4, 4))))
    ]
    (lockstep.folder / "a.gro").write_text("\n".join(["argon", "64", *lines, "2.4 2.4 2.4\n"]))
    (lockstep.folder / "a.yaml").write_text(
        "units: real\nsystem: {file: a.gro, topology: a.top}\n"
        "forces: [{type: topology, cutoff: 8}]\n"
        "run: [{steps: 2000, timestep: 10,\n"
        "       thermostat: {type: bussi, temperature: 300, tau: 500}}]\n"
    )
    lockstep("run", "a.yaml", *CPU)
    found = lockstep.analyze("msd", "a.out")[1]
    free = lockstep.analyze("msd", "a.out", "--species", "B", "--keep-drift")[1]
    assert free["relative"][-1] > 100
    assert found["relative"] == pytest.approx(free["relative"])
