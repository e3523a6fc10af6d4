"""Free energies, against exact results, LAMMPS, pymbar and alchemlyb."""

import numpy as np
import pytest
from alchemlyb import concat
from alchemlyb.estimators import MBAR, TI
from alchemlyb.parsing import gmx
from conftest import ROOT

CPU = ("--backend", "cpu", "--threads", "1")
HYBRID = ROOT / "tests/decks/protocols/alchemy.yaml"
BIASES = ROOT / "tests/decks/protocols/biases.yaml"
BATH = "timestep: 0.005, thermostat: {type: langevin, temperature: 1, tau: 0.5}"
UMBRELLA = "{type: harmonic, variable: gap, k: 30, center: 1}"
CENTRES = "sweep: {run.0.bias.center: [1.0, 1.3, 1.6, 1.9, 2.2]}\nexchange: {every: 200}"
HILLS = """[{type: wall, variable: gap, k: 200, upper: 2.3}, {type: metadynamics, variables: gap,
    sigma: 0.05, height: 0.2, every: 50, bias_factor: 5, range: {gap: [0.7, 4]}, walkers: true}]"""
WINDOWS = {
    "alchemy__window": "null",
    "alchemy__windows": "{coul: &l [0, 0.02, 0.04], vdw: *l, bonded: *l}",
    "run__2__barostat": "null",
    "run__2__steps": 400,
}


def write_dimer(lockstep, steps, bias, more):
    (lockstep.folder / "two.xyz").write_text('2\nLattice="9 0 0 0 9 0 0 0 9"\nA 0 0 0\nA 1.2 0 0\n')
    (lockstep.folder / "two.yaml").write_text(f"""units: lj
system: {{file: two.xyz}}
forces: [{{type: lj, cutoff: 4, coefficients: {{A: {{epsilon: 4, sigma: 1}}}}}}]
variables: {{gap: {{type: distance, atoms: [1, 2]}}}}
run: [{{steps: {steps}, {BATH}, bias: {bias}}}]
output: {{thermo: {{every: 20}}, trajectory: false}}
{more}
""")


SAMPLERS = [(UMBRELLA, CENTRES), (HILLS, "replicas: 3")]


@pytest.mark.parametrize(("bias", "more"), SAMPLERS, ids=["umbrellas", "walkers"])
def test_a_dimer_has_its_exact_potential_of_mean_force(lockstep, bias, more):
    write_dimer(lockstep, 100000, bias, more)
    lockstep("run", "two.yaml", *CPU)
    found, table = lockstep.analyze("pmf", "two.out")
    assert found["gap_at_minimum"] == pytest.approx(1.13, abs=0.05)
    table = table[(table["gap"] > 1.05) & (table["gap"] < 2.2)]
    r = table["gap"]
    errors = table["free_energy"] - (16 * (r**-12 - r**-6) - 2 * np.log(r))
    assert len(r) > 20
    assert errors.std() < 0.15
    assert errors.std() < 2 * table["free_energy_error"].mean()


@pytest.mark.parametrize(("bias", "more"), SAMPLERS, ids=["umbrellas", "walkers"])
def test_runs_that_exchange_or_share_hills_resume_exactly(lockstep, bias, more):
    write_dimer(lockstep, 2000, bias, more)
    whole = lockstep.json("run", "two.yaml", *CPU, "--output", "whole")
    lockstep("run", "two.yaml", *CPU, "--stop-at", "650")
    parts = lockstep.json("run", "two.yaml", "--backend", "opencl", "--resume")
    assert parts["state_hash"] == whole["state_hash"]


@pytest.mark.parametrize(
    ("top", "stage"),
    [
        ("variables: {s: {type: rmsd, group: all}}", ""),
        ("variables: {s: {type: gyration, group: all}}", ""),
        ("", "frenkel_ladd: {k: 10, lambda: {from: 1, to: 0}}"),
    ],
    ids=["reference", "made whole", "springs"],
)
@pytest.mark.parametrize("change", [None, "gone", "edited"])
def test_what_a_new_run_stores_is_no_change_of_its_structure(lockstep, top, stage, change):
    atoms = '3\nLattice="10 0 0 0 10 0 0 0 10"\nA 0.6 5 5\nA 9.4 5 5\nA 0.6 6.2 5\n'
    structure = lockstep.folder / "three.xyz"
    structure.write_text(atoms)
    (lockstep.folder / "three.yaml").write_text(f"""units: lj
system: {{file: three.xyz}}
forces: [{{type: lj, cutoff: 2.5, coefficients: {{A: {{epsilon: 1, sigma: 1}}}}}}]
run: [{{steps: 20, {BATH}, {stage}}}]
{top}
""")
    whole = lockstep.json("run", "three.yaml", *CPU, "--output", "whole")
    lockstep("run", "three.yaml", *CPU, "--stop-at", "10")
    resume = ("run", "three.yaml", *CPU, "--resume")
    if change == "edited":
        structure.write_text(atoms.replace("6.2", "6.3"))
        assert "another structure" in lockstep(*resume, status=2).stderr
        return
    if change == "gone":
        structure.unlink()
    assert lockstep.json(*resume)["state_hash"] == whole["state_hash"]


def test_hills_are_not_used_for_another_time_or_factor(lockstep):
    write_dimer(lockstep, 2000, HILLS, "")
    lockstep("run", "two.yaml", *CPU)
    assert "last hills" in lockstep("analyze", "pmf", "two.out", "--time", "0:5", status=2).stderr
    for key, value, cause in (("bias_factor", 2, "same bias_factor"), ("height", 0, "earlier")):
        settings = {f"run.{2 if value else 1}.bias{'' if value else '.6'}.{key}": value}
        assert cause in lockstep("check", BIASES, status=2, **settings).stderr


def test_the_mean_of_a_dihedral_goes_round(lockstep):
    well = "{type: harmonic, variable: twist, k: 300, center: 3.14}"
    stage = f"[{{steps: 3000, {BATH}, bias: {well}}}]"
    found = lockstep.json("run", BIASES, *CPU, run=stage, replicas=2)
    assert abs(found["results"][0]["means"]["twist"]) == pytest.approx(3.14, abs=0.1)


def test_alchemlyb_and_pymbar_agree_on_the_exported_windows(lockstep):
    lockstep("run", HYBRID, *CPU, **WINDOWS)
    found = lockstep.json("analyze", "free-energy", "alchemy.out", "--all-rows")
    lockstep("export", "alchemy.out", "--output", "dhdl.xvg")
    files = sorted(map(str, lockstep.folder.glob("dhdl.*.xvg")))
    thermal = 300 * 0.0019872043
    for name, estimator, read in (
        ("delta_g", MBAR, gmx.extract_u_nk),
        ("delta_g_ti", TI, gmx.extract_dHdl),
    ):
        theirs = estimator().fit(concat([read(file, T=300) for file in files]))
        assert found[name] == pytest.approx(thermal * theirs.delta_f_.iloc[0, -1], abs=1e-4)
    lockstep("report", "alchemy.out", "--output", "report.html")
    assert "delta_g" in (lockstep.folder / "report.html").read_text()


def test_windows_that_do_not_overlap_are_refused(lockstep):
    lockstep(
        "run", HYBRID, *CPU, **WINDOWS | {"alchemy__windows": "{coul: [0, 1], bonded: [0, 1]}"}
    )
    assert "do not overlap" in lockstep("analyze", "free-energy", "alchemy.out", status=2).stderr


def test_a_crystal_has_the_free_energies_of_lammps(lockstep):
    """At T = 2 and 1, its fix ti/spring gives 3.1098 and 0.9351 for F/NkT."""
    bath = "timestep: 0.002, thermostat: {type: langevin, temperature: 2, tau: 0.1}"
    springs, scaling = "frenkel_ladd: {k: 700, lambda: %s}", "reversible_scaling: {lambda: %s}"
    stages = [f"{{steps: 1000, {bath}}}"]
    for keys, end in ((springs, 0), (scaling, 2)):
        ramps = (
            (f"{{from: 1, to: {end}}}", 15000),
            (end, 1000),
            (f"{{from: {end}, to: 1}}", 15000),
        )
        stages += [f"{{steps: {steps}, {bath}, {keys % ramp}}}" for ramp, steps in ramps]
    deck = ROOT / "tests/decks/protocols/switching.yaml"
    lockstep("run", deck, *CPU, run=f"[{', '.join(stages)}]", forces__0__cutoff=2.7)
    found = lockstep.json("analyze", "free-energy", "switching.out")
    assert found["free_energy"] / 2 == pytest.approx(3.1098, abs=0.01)
    assert found["final_free_energy"] == pytest.approx(0.9351, abs=0.02)
