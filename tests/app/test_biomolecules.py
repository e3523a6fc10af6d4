"""Real systems from CHARMM, Amber, OpenMM and GROMACS, against the numbers of other programs."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import yaml
from conftest import ROOT

FOLDER = Path(os.environ.get("LOCKSTEP_REFERENCE", ROOT / "../shared/reference")) / "biomolecules"
pytestmark = pytest.mark.skipif(not FOLDER.exists(), reason=f"there is no {FOLDER}")

REFERENCE = ("--backend", "reference")
NONBONDED = "coulomb coulomb14 lj14"
TORSIONS = {"dihedral": "PeriodicTorsionForce", "improper": "CustomTorsionForce"}
PSF = {"bond": "HarmonicBondForce", "angle": "HarmonicAngleForce UreyBradley", **TORSIONS}
SPRINGS = {"bond angle": "HarmonicBondForce HarmonicAngleForce"}
MAPS = {"cmap": "CMAPTorsionForce"}
WITH_NBFIX = {NONBONDED: "NonbondedForce", "lj": "CustomNonbondedForce"}
# Each case maps a sum of Lockstep's terms to a sum of the oracle's. With none, the names agree.
CASES = {
    "psf-ala3": {**PSF, **MAPS, **WITH_NBFIX},
    "psf-lone-pair": {**PSF, f"lj {NONBONDED}": "NonbondedForce"},
    "chamber-ala3": {**SPRINGS, **TORSIONS, **MAPS, **WITH_NBFIX},
    "magnesium-12-6-4": {"lj coulomb": "NonbondedForce CustomNonbondedForce"},
    "openmm-amber19-opc": {
        "bond": "HarmonicBondForce",
        "angle": "HarmonicAngleForce",
        "dihedral improper": "PeriodicTorsionForce",
        f"lj tail {NONBONDED}": "NonbondedForce",
        **MAPS,
    },
    "openmm-charmm36": {
        "coulomb coulomb14": "NonbondedForce",
        "lj": "LennardJones",
        "lj14": "LennardJones14",
        **SPRINGS,
        **TORSIONS,
        **MAPS,
    },
    "martini-lysozyme": {},
    "martini-popc-cholesterol": {},
    "charmm-gui-dppc": {},
}


def case_of(name):
    return yaml.safe_load((FOLDER / "expected.yaml").read_text())[name]


def deck_of(lockstep, name, structure=None, **entry):
    """Writes the case's deck, with another structure or further keys in its entry."""
    case = case_of(name)
    system = {**case["system"], **({"file": structure} if structure else {})}
    for key in ("file", "topology"):
        system[key] = str(FOLDER / name / system[key])
    if "parameters" in system:
        system["parameters"] = [str(FOLDER / name / file) for file in system["parameters"]]
    deck = {"units": "real", "system": system, "forces": [{**case["forces"][0], **entry}]}
    if "constraints" in case:
        deck["constraints"] = case["constraints"]
    (lockstep.folder / "case.yaml").write_text(json.dumps(deck))
    return "case.yaml"


def energy_of(lockstep, name, structure=None, **entry):
    return lockstep.json("energy", deck_of(lockstep, name, structure, **entry), "--backend", "cpu")


@pytest.mark.parametrize("name", CASES)
def test_each_term_and_the_forces_are_the_oracles_on_every_device(lockstep, name):
    case = case_of(name)
    expected = case["expected"]
    # A System asks for a coarser mesh than the oracle had.
    fine = {"electrostatics": {"tolerance": 1e-6}} if name.startswith("openmm") else {}
    deck = deck_of(lockstep, name, **fine)
    sums = CASES[name] or {term: term for term in expected["terms"]}
    wanted = np.loadtxt(FOLDER / name / "forces.txt.gz")
    devices = [
        ("--backend", device["backend"], "--device", device["index"])
        for device in lockstep.json("devices")["devices"]
    ]
    devices.insert(0, REFERENCE)
    # The reference evaluator and PoCL take minutes for the largest case.
    if case["atoms"] > 10_000 and "LOCKSTEP_LONG_CHECKS" not in os.environ:
        devices = [device for device in devices if device[1] in ("cpu", "cuda")]
    results = set()
    for device in devices:
        found = lockstep.json("energy", deck, *device, "--forces", "forces.txt")
        assert found["atoms"] == case["atoms"]
        terms = found["terms"]
        assert {term for term in terms if terms[term] != 0} <= set(" ".join(sums).split())
        for ours, theirs in sums.items():
            value = sum(expected["terms"].get(term, 0) for term in theirs.split())
            # OpenMM counts the pairs of its tail in another way, which matters in a small system.
            slack = 0.05 if "tail" in ours else 0.03 if "coulomb" in ours.split() else 1e-3
            assert sum(terms.get(term, 0) for term in ours.split()) == pytest.approx(
                value, rel=3e-6, abs=slack
            ), (device, ours)
        forces = np.loadtxt(lockstep.folder / "forces.txt")
        error = 5e-6 if device == REFERENCE else 1e-4
        assert np.linalg.norm(forces - wanted) < error * np.linalg.norm(wanted), device
        if device != REFERENCE:
            results.add((json.dumps(terms), forces.tobytes()))
    assert len(results) == 1


def test_a_psf_takes_charmms_force_switch(lockstep):
    found = energy_of(lockstep, "psf-ala3", truncation="force-switch", switch_from="1 nm")
    wanted = case_of("psf-ala3")["lj_with_force_switch_from_1_nm"]
    assert found["terms"]["lj"] == pytest.approx(wanted, abs=2e-3)


def test_charmms_own_coordinates_of_a_lone_pair_are_a_minimum(lockstep):
    deck = deck_of(lockstep, "psf-lone-pair", "chlb_cgenff.crd")
    found = lockstep.json("energy", deck, *REFERENCE, "--forces", "forces.txt")
    wanted = case_of("psf-lone-pair")["at_chlb_cgenff_crd"]["potential"]
    assert found["potential"] == pytest.approx(wanted, abs=1e-4)
    assert np.abs(np.loadtxt(lockstep.folder / "forces.txt")).max() < 1e-3


def test_the_tail_of_12_6_4_ions_is_sanders_unless_the_deck_asks_for_openmms(lockstep):
    name = "magnesium-12-6-4"
    wanted = case_of(name)["tail"]
    plain = energy_of(lockstep, name, tail_correction=True)["terms"]["tail"]
    whole = energy_of(lockstep, name, tail_correction=True, c4_tail=True)["terms"]["tail"]
    # sander's tail also lacks the small part of the repulsion.
    assert plain == pytest.approx(wanted["sander"], abs=0.03)
    assert whole - plain == pytest.approx(wanted["openmm_c4_alone"], abs=5e-3)


@pytest.mark.parametrize("name", ["openmm-amber19-opc", "openmm-charmm36"])
def test_a_system_needs_no_key_but_its_type(lockstep, name):
    wanted = case_of(name)["expected"]["potential"]
    assert energy_of(lockstep, name)["potential"] == pytest.approx(wanted, abs=0.5)


def test_pdbx_has_the_positions_and_the_box_of_the_state(lockstep):
    state = energy_of(lockstep, "openmm-charmm36")
    pdbx = energy_of(lockstep, "openmm-charmm36", "positions.cif.gz")
    assert pdbx["terms"] == pytest.approx(state["terms"], abs=1e-3)
