"""A psf with its parameters, CRD coordinates, CHAMBER, and Amber's ions and extra points."""

import gzip
import re
import shutil

import numpy as np
import pytest
from conftest import ROOT
from lockstep import Simulation
from openmm import app
from openmm_oracle import assert_like_openmm, context_of, write_deck

DATA = ROOT / "tests/data/charmm"
PSF, PRM, STR, CRD = "peptide.psf", "peptide.prm", "solvent.str", "peptide.crd"
SYSTEM = {"file": CRD, "topology": PSF, "parameters": [PRM, STR]}
VACUUM = {"cutoff": "none"}
PERIODIC = {"cutoff": 9, "truncation": "force-switch", "switch_from": 7}
CPU = ("--backend", "cpu")
REFERENCE = ("--backend", "reference")


@pytest.fixture
def deck(lockstep):
    shutil.copytree(DATA, lockstep.folder, dirs_exist_ok=True)
    return write_deck(lockstep, SYSTEM, VACUUM, constraints="none")


def edit(lockstep, name, pattern, replacement):
    path = lockstep.folder / name
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.MULTILINE)
    assert count > 0
    path.write_text(text)


def terms_of(lockstep, deck, **settings):
    return lockstep.json("energy", deck, *REFERENCE, **settings)["terms"]


def context_of_psf(folder):
    parameters = app.CharmmParameterSet(str(folder / PRM), str(folder / STR))
    system = app.CharmmPsfFile(str(folder / PSF)).createSystem(parameters, rigidWater=False)
    return context_of(system, app.CharmmCrdFile(str(folder / CRD)).positions)


@pytest.mark.parametrize("backend", ["reference", "cpu"])
def test_a_psf_has_openmms_energy_and_forces(lockstep, deck, backend):
    found = assert_like_openmm(lockstep, deck, context_of_psf(DATA), backend=backend)
    assert all(found["terms"][term] != 0 for term in ("improper", "cmap", "lj14", "coulomb14"))


@pytest.mark.parametrize("values", ["0.5 110.0 0.0", "0.5 110.0 180.0", "-0.4 180.0 0.0"])
def test_relative_and_bisector_lone_pairs_are_where_openmm_puts_them(lockstep, deck, values):
    section = f"1 4 !NUMLP NUMLPH\n3 1 F {values}\n8 7 6 9\n"
    edit(lockstep, PSF, r"^.*NUMLPH\n.*\n.*\n", section)
    assert_like_openmm(lockstep, deck, context_of_psf(lockstep.folder))


@pytest.mark.parametrize("option", ["nbxmod 3", "nbxmod 4", "e14fac 0.5"])
def test_the_options_of_close_pairs_count(lockstep, deck, option):
    edit(lockstep, PRM, option.split()[0] + r" \S+", option)
    # OpenMM never counts a lone pair among the 1-4 pairs, so this one must not matter.
    edit(lockstep, PSF, "LPH      0.05", "LPH      0.00")
    edit(lockstep, STR, "^NONBONDED", f"NONBONDED {option}")
    assert_like_openmm(lockstep, deck, context_of_psf(lockstep.folder))


def test_every_flavour_of_the_files_gives_the_same_terms(lockstep, deck):
    wanted = terms_of(lockstep, deck)
    masses = re.findall(r"MASS +(\d+) +(\w+)", (DATA / PRM).read_text() + (DATA / STR).read_text())
    numbers = {name: number for number, name in masses}
    edit(lockstep, PSF, r"(\w+)( +-?\d\.\d{6} )", lambda found: numbers[found[1]] + found[2])
    edit(lockstep, PSF, "SOLV", "    ")
    edit(lockstep, PSF, " +", " ")
    edit(lockstep, PRM, ".+", lambda found: found[0].lower())
    lines = (DATA / CRD).read_text().splitlines()
    narrow = "{:>5}{:>5} {:4} {:4}{:10.5f}{:10.5f}{:10.5f} {:4} {:4}{:10.5f}\n"
    rows = [[float(word) if "." in word else word for word in line.split()] for line in lines[3:]]
    for row in rows:
        row[4:7] = [x - 200 for x in row[4:7]]  # These fill their columns, and so touch.
    (lockstep.folder / CRD).write_text("*\n   18\n" + "".join(narrow.format(*row) for row in rows))
    for name in (PSF, PRM, STR, CRD):
        path = lockstep.folder / name
        path.write_bytes(gzip.compress(path.read_bytes().replace(b"\n", b"\r\n")))
    assert terms_of(lockstep, deck) == pytest.approx(wanted, abs=1e-4)


def test_a_later_file_replaces_all_terms_of_a_dihedral(lockstep, deck):
    (lockstep.folder / "later.prm").write_text("DIHEDRALS\nCT N C CT 0.7 3 0\nEND\n")
    files = f"[{PRM}, {STR}, later.prm]"
    assert "OpenMM would keep" in lockstep("check", deck, system__parameters=files).stderr
    replaced = terms_of(lockstep, deck, system__parameters=files)
    edit(lockstep, PRM, r"^CT  C   N   CT .*\n.*\n", "CT C N CT 0.7 3 0\n")
    assert replaced == terms_of(lockstep, deck)


def test_a_psf_can_exclude_further_pairs(lockstep, deck):
    before = terms_of(lockstep, deck)["coulomb"]
    edit(lockstep, PSF, r"0 !NNB\n[\s0]*\n\n", "1 !NNB\n18\n" + "0 " * 16 + "1 1\n\n")
    distance = np.linalg.norm([2.6, 0.3, 1.6])
    change = terms_of(lockstep, deck)["coulomb"] - before
    assert change == pytest.approx(332.0637 / distance, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "message"),
    [
        (PSF, "XPLOR", "DRUDE", r"psf:1:.*Drude"),
        (PSF, " LPH ", " DRUD ", r"psf:14:.*Drude"),
        (PSF, " CL       CL ", " CL       BR ", r"psf:13:.*NONBONDED line for the type BR"),
        (PSF, " CL       CL ", " CL       99 ", r"psf:13:.*no MASS line has the type number 99"),
        (PSF, " CL       CL ", " CL       23 ", r"psf:13:.*is O in the MASS lines"),
        (PSF, r"(22.9898 +)0", r"\g<1>1", r"psf:23:.*fixed"),
        (PSF, "15 !NBOND", "16 !NBOND", r"psf:26:.*cut short"),
        (PSF, r"^ +1 !NCRTERM(.|\n)*", "", r"no section NCRTERM"),
        (PSF, r"1.64000       0.00000", "1.64 0.5", r"psf:\d+:.*kind of lone pair"),
        (PSF, r"0 !NDON", "1 !NAUTO", r"section NAUTO is not implemented"),
        (PRM, r"^CT  CL .*\n", "", r"psf:28:.*the bond CT CL, for the atoms 6 7"),
        (PRM, r"^X   CT  C .*\n", "", r"psf:\d+:.*the dihedral N CT C O"),
        (PRM, r"^C N CT C N", "C N CT C C", r"psf:\d+:.*the CMAP C N CT C N CT C N"),
        (PRM, "C N 6$", "C N 8", r"prm:\d+:.*not a number|prm:\d+:.*too few values"),
        (PRM, "250.0", "250,0", r"prm:14:.*'250,0' is not a number"),
        (PRM, "-0.11 ", "0.11 ", r"prm:\d+:.*must be negative"),
        (PRM, "cdiel", "rdie", r"prm:\d+:.*RDIE"),
        (STR, "^NONBONDED", "NONBONDED e14fac 0.4", r"str:\d+:.*in an earlier file"),
        (STR, "^set app$", "stream other.str", r"str:3:.*reads another file"),
        (STR, "^set app$", "if a eq b then", r"str:6:.*depends on an IF"),
        (CRD, r"^ +18 +6 .*\n", "", r"crd:\d+:.*after 17 of 18 atoms"),
        (CRD, r"( +8\.0+){3}", " 9999.0 9999.0 9999.0", r"crd:4:.*no position"),
    ],
)
def test_a_fault_is_refused_with_its_file_and_line(
    lockstep, deck, name, pattern, replacement, message
):
    edit(lockstep, name, pattern, replacement)
    assert re.search(message, lockstep("check", deck, status=2).stderr)


def test_a_psf_needs_its_parameters_and_a_truncation(lockstep, deck):
    write_deck(lockstep, {"file": CRD, "topology": PSF}, VACUUM)
    assert "needs system.parameters" in lockstep("check", deck, status=2).stderr
    write_deck(lockstep, {**SYSTEM, "box": [20, 20, 20]}, {"cutoff": 9})
    assert "needs 'truncation'" in lockstep("check", deck, status=2).stderr


def test_a_run_resumes_with_moved_parameters_but_not_with_changed_ones(lockstep, deck):
    run = [{"steps": 20, "timestep": "1 fs", "velocities": {"temperature": 300}}]
    system = {**SYSTEM, "box": [20, 20, 20]}
    write_deck(lockstep, system, PERIODIC, constraints="h-bonds", run=run)
    whole = lockstep.json("run", deck, *CPU, "--output", "whole")
    lockstep("run", deck, *CPU, "--stop-at", 7)
    shutil.copy(DATA / PRM, lockstep.folder / "moved.prm")
    edit(lockstep, PRM, "250.0", "251.0")
    assert "not the one" in lockstep("run", deck, *CPU, "--resume", status=2).stderr
    parts = lockstep.json("run", deck, *CPU, "--resume", system__parameters=f"[moved.prm, {STR}]")
    assert parts["state_hash"] == whole["state_hash"]


def test_a_chamber_file_is_the_model_of_its_psf(lockstep, deck):
    """ParmEd wrote it from the psf, with the lone pair's charge on its chlorine."""
    edit(lockstep, PSF, "LPH      0.05", "LPH      0.00")
    edit(lockstep, PSF, "CL      -0.20", "CL      -0.15")
    wanted = terms_of(lockstep, deck)
    write_deck(lockstep, {"file": "peptide.rst7", "topology": "peptide.parm7"}, VACUUM)
    assert terms_of(lockstep, deck, constraints="none") == pytest.approx(wanted, abs=2e-4)
    edit(lockstep, "peptide.parm7", "6.1540309.E-01", "3.52600000E+01")
    assert terms_of(lockstep, deck, constraints="none") == pytest.approx(wanted, abs=2e-4)


def test_12_6_4_ions_attract_in_every_copy_and_have_one_hash(lockstep):
    text = (ROOT / "tests/data/molecules/dimer.prmtop").read_text()
    (lockstep.folder / "plain.prmtop").write_text(text)
    section = "%FLAG LENNARD_JONES_CCOEF\n%FORMAT(5E16.8)\n  1.00000000E+02\n"
    (lockstep.folder / "ions.prmtop").write_text(text + section)
    (lockstep.folder / "two.xyz").write_text("2\n\nN 0 0 0\nN 0 0 1.1\n")
    system = {"file": "two.xyz", "topology": "ions.prmtop", "box": [4, 12, 12]}
    run = [{"steps": 20, "timestep": "0.5 fs", "velocities": {"temperature": 300}}]
    entry = {"cutoff": 5, "tail_correction": False}
    deck = write_deck(lockstep, {**system, "replicate": [3, 1, 1]}, entry, run=run)
    plain = terms_of(lockstep, deck, system__topology="plain.prmtop")["lj"]
    wanted = plain - 100 * 6 * (1 / 4**4 + 1 / (4**2 + 1.1**2) ** 2)
    assert terms_of(lockstep, deck)["lj"] == pytest.approx(wanted, abs=1e-6)
    assert lockstep.json("energy", deck, *CPU)["terms"]["lj"] == pytest.approx(wanted, abs=1e-4)
    lockstep("verify", deck)


def test_the_extra_points_of_five_point_water_are_tetrahedral(lockstep):
    x, y = 0.9572 * np.sin(np.radians(52.26)), 0.9572 * np.cos(np.radians(52.26))
    atoms = f"O 0 0 0\nH {x} {y} 0\nH {-x} {y} 0\nHe 0 0 1\nHe 0 0 -1\n"
    (lockstep.folder / "water.xyz").write_text(f"5\n\n{atoms}")
    topology = ROOT / "tests/data/molecules/five-point.prmtop"
    system = {"file": "water.xyz", "topology": topology, "periodic": [False] * 3}
    with Simulation(lockstep.folder / write_deck(lockstep, system, VACUUM), "cpu") as simulation:
        points = simulation.positions[3:] - simulation.positions[0]
    behind, above = 0.7 * np.sqrt([1 / 3, 2 / 3])
    assert points == pytest.approx(np.array([[0, -behind, above], [0, -behind, -above]]), abs=1e-5)
