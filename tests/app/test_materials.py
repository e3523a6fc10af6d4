"""Barriers, elastic constants and conductivities, each from one deck."""

import os
from pathlib import Path

import ase.io
import numpy as np
import pytest
import yaml
from ase.build import add_adsorbate, fcc100
from conftest import ROOT

REFERENCE = Path(os.environ.get("LOCKSTEP_REFERENCE", ROOT.parent / "shared/reference"))
BARRIER = ROOT / "inputs/vacancy-barrier.yaml"
ELASTIC = ROOT / "inputs/elastic-constants.yaml"
CPU = ("--backend", "cpu")


@pytest.fixture
def copper():
    path = REFERENCE / "potentials/Cu_u3.eam"
    if not path.exists():
        pytest.skip(f"there is no {path}")
    return f"[{{type: eam, file: {path}}}]"


def write_deck(lockstep, deck):
    (lockstep.folder / "a.yaml").write_text(yaml.safe_dump(deck))
    return "a.yaml"


@pytest.mark.parametrize("images", [6, 9])
def test_a_vacancy_in_copper_has_lammpss_barrier(lockstep, copper, images):
    done = lockstep("run", BARRIER, *CPU, forces=copper, run__0__neb__images=images)
    assert "converged" not in done.stderr
    found, table = lockstep.analyze("barrier", "vacancy-barrier.out")
    assert found["barrier"] == pytest.approx(0.671, abs=1e-3)
    assert found["energy_change"] == pytest.approx(0, abs=1e-4)
    spacings = np.diff(table["distance"])[: int(found["saddle_image"])]
    assert np.ptp(spacings) < 0.02


@pytest.mark.parametrize(("deck", "kind"), [(BARRIER, "barrier"), (ELASTIC, "elastic")])
def test_an_analysis_replaces_its_own_earlier_table(lockstep, deck, kind):
    lockstep("run", deck, *CPU, "--output", "a.out")
    first, _ = lockstep.analyze(kind, "a.out")
    again, _ = lockstep.analyze(kind, "a.out")
    assert again == first


def test_a_band_has_one_hash_on_every_device_and_after_a_stop(lockstep):
    first = "{steps: 4, timestep: 0.001}"
    band = "{neb: {images: 4, displace: {group: hopper, by: [-1.8, -1.8, 0]}}}"
    settings = {"run": f"[{first}, {band}]"}
    wanted = lockstep.json("run", BARRIER, *CPU, **settings)["state_hash"]
    lockstep("run", BARRIER, *CPU, "--overwrite", "--stop-at", "2", **settings)
    resumed = lockstep.json("run", BARRIER, "--backend", "opencl", "--resume", **settings)
    assert resumed["state_hash"] == wanted


def test_an_adatom_crosses_a_face_of_the_box_to_a_final_structure(lockstep):
    for name, x in ("first", 4.5), ("last", 5.5), ("bridge", 5):
        slab = fcc100("Cu", (5, 5, 2), a=3.6, vacuum=6)
        add_adsorbate(slab, "Cu", 1.9, (x * 3.6 / 2**0.5, 3.6 / 8**0.5))
        slab.info.clear()
        slab.wrap()
        ase.io.write(lockstep.folder / f"{name}.xyz", slab)
    deck = {
        "units": "metal",
        "system": {"file": "first.xyz", "periodic": [True, True, False]},
        "groups": {"base": {"ids": list(range(1, 26))}},
        "forces": [{"type": "eam", "file": str(ROOT / "inputs/potentials/CuNi.eam.alloy")}],
        "run": [{"freeze": "base", "neb": {"final": {"file": "last.xyz"}, "images": 6}}],
    }
    lockstep("run", write_deck(lockstep, deck), *CPU)
    found, table = lockstep.analyze("barrier", "a.out")
    # By symmetry, an atom that starts on the bridge stays there, at the saddle point.
    deck["system"]["file"] = "bridge.xyz"
    deck["run"] = [{"freeze": "base", "minimize": {}}]
    lockstep("run", write_deck(lockstep, deck), *CPU, "--output", "bridge.out")
    rows = np.genfromtxt(lockstep.folder / "bridge.out/thermo.csv", delimiter=",", names=True)
    assert found["barrier"] > 0.3
    assert table["potential"].max() == pytest.approx(rows["potential"], abs=1e-4)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"run__0__neb": "{}"}, "either 'displace' or 'final'"),
        ({"run__0__neb__images": 2}, "from 3 to 128 images"),
        ({"run__0__steps": 5}, "steps"),
        ({"run": "[{neb: {displace: {group: hopper, by: [1, 0, 0]}}}, {minimize: {}}]"}, "last"),
        ({"run": "[{elastic: {}, deform: {x: {strain: 0.1}}}]"}, "deform"),
        ({"run": "[{elastic: {}}]", "system__periodic": "[true, true, false]"}, "periodic along"),
    ],
)
def test_a_method_that_cannot_work_is_refused(lockstep, settings, cause):
    assert cause in lockstep("check", BARRIER, status=2, **settings).stderr


def test_copper_has_lammpss_elastic_constants(lockstep, copper):
    lattice = "{type: fcc, constant: 3.615, cells: [3, 3, 3], species: Cu}"
    lockstep("run", ELASTIC, *CPU, forces=copper, system__lattice=lattice, run="[{elastic: {}}]")
    found, table = lockstep.analyze("elastic", "elastic-constants.out")
    for names, value in ("11 22 33", 167.3), ("12 13 23", 124.2), ("44 55 66", 76.4):
        for name in names.split():
            assert found[f"c{name}"] == pytest.approx(value, abs=0.1)
    assert found["bulk_modulus"] == pytest.approx((167.3 + 2 * 124.2) / 3, abs=0.1)
    assert np.sum(np.abs(table["c"]) > 0.05) == 9


def test_silicon_relaxes_within_its_cell_under_shear(lockstep):
    # Cowley, Phys. Rev. Lett. 60, 2379 (1988). With its atoms held, C44 would be 110 GPa.
    lockstep("run", ELASTIC, *CPU)
    found, _ = lockstep.analyze("elastic", "elastic-constants.out")
    assert [found[name] for name in ("c11", "c12", "c44")] == pytest.approx(
        [151.4, 76.4, 56.4], abs=0.1
    )
    lockstep("report", "elastic-constants.out", "--output", "report.html")
    assert "youngs_modulus" in (lockstep.folder / "report.html").read_text()


def test_warm_silicon_is_softer_and_its_constants_have_errors(lockstep):
    bath = "{type: langevin, temperature: 900, tau: 0.2}"
    stage = f"[{{elastic: {{}}, steps: 5000, timestep: 0.002, thermostat: {bath}}}]"
    lockstep("run", ELASTIC, *CPU, run=stage)
    found, _ = lockstep.analyze("elastic", "elastic-constants.out")
    assert 130 < found["c11"] < 150
    assert 0.05 < found["c11_error"] < 3


def test_the_two_ways_to_a_conductivity_agree_with_lammps(lockstep):
    deck = yaml.safe_load((ROOT / "inputs/conductivity.yaml").read_text())
    deck["system"]["lattice"]["cells"] = [4, 4, 20]
    deck["run"][1]["steps"] = 120000
    deck["run"][2]["steps"] = 60000
    lockstep("run", write_deck(lockstep, deck), *CPU)
    # LAMMPS 22 Jul 2025, in the same box: compute heat/flux over 400,000 steps, and fix langevin
    # with compute temp/region over 200,000.
    for stage, value, error in ("fluctuate", 3.50, 0.12), ("drive", 3.56, 0.17):
        found, _ = lockstep.analyze("conductivity", "a.out", "--stage", stage)
        assert found["conductivity_error"] < 0.5
        assert abs(found["conductivity"] - value) < 3 * np.hypot(error, found["conductivity_error"])
