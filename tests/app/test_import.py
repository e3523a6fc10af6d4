"""From another program's folder to a running job: `import`, and then `run`."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from conftest import ROOT

CPU = ("--backend", "cpu")
DATA = ROOT / "tests/data/molecules"
CASES = Path(os.environ.get("LOCKSTEP_REFERENCE", ROOT.parent / "shared/reference"))
needs_reference = pytest.mark.skipif(not CASES.is_dir(), reason=f"{CASES} is absent")

BEADS = """
dt = 0.01
nsteps = 20
coulombtype = Reaction_Field ; any spelling
Epsilon_R = 15
rvdw = 1.1
rcoulomb = 1.1
"""
COUPLED = "tcoupl = berendsen\ntc-grps = BEA W\ntau-t = 1 2\nref-t = 300 300\n"
PRESSED = "pcoupl = Parrinello-Rahman\ntau-p = 4\n"


def imported(lockstep, system, status=0, **files):
    """Returns the deck, and all that was said. A keyword is a file's name, with _ for its dot."""
    for name, text in files.items():
        (lockstep.folder / name.replace("_", ".")).write_text(text)
    names = [name.replace("_", ".") for name in files]
    done = lockstep("import", *system, *names, "--overwrite", status=status)
    deck = lockstep.folder / "deck.yaml"
    return yaml.safe_load(deck.read_text()) if status == 0 else None, done.stdout + done.stderr


def beads(lockstep, status=0, **files):
    return imported(lockstep, [DATA / "beads.gro", DATA / "beads.top"], status, **files)


def test_mdp_files_become_stages_that_run(lockstep):
    deck, said = beads(
        lockstep,
        em_mdp="integrator = steep\nnsteps = 20\ndefine = -DHELD=1000 -DSPARE\n",
        nvt_mdp=BEADS + COUPLED + "define = -DTWISTED\ngen-vel = yes\ngen-seed = 7\nnstlist = 20\n",
        npt_mdp=BEADS + COUPLED + PRESSED + "pcoupltype = semiisotropic\nref-p = 1 2\n"
        "compressibility = 0 3e-4\nnstxout-compressed = 10\ncomm-grps = BEA W\n",
    )
    field = {"method": "reaction-field", "dielectric": "1e+09", "epsilon_r": 15}
    ending = {"truncation": "shift", "tail_correction": False, "electrostatics": field}
    assert deck["forces"] == [{"type": "topology", "cutoff": "1.1 nm", **ending}]
    assert deck["groups"] == {"BEA": "resname BEA", "W": "resname W"}
    em, nvt, npt = deck["run"]
    assert (deck["seed"], em["defines"], nvt["defines"]) == (7, ["HELD=1000"], ["TWISTED"])
    assert em["minimize"] == {"force_tolerance": "10 kJ/mol/nm", "max_steps": 20}
    assert nvt["velocities"] == {"temperature": "300 K"}
    assert nvt["thermostat"][1] == {
        "type": "bussi",
        "group": "W",
        "temperature": "300 K",
        "tau": "2 ps",
    }
    assert npt["barostat"]["pressure"] == {"z": "2 bar"}
    assert npt["remove_drift"] == {"groups": ["BEA", "W"], "every": 100}
    text = re.sub(r"\n *# ", " ", (lockstep.folder / "deck.yaml").read_text())
    for remark in (
        "Berendsen's thermostat",
        "Parrinello-Rahman becomes",
        "SPARE",
        "force field of nvt",
    ):
        assert remark in text
        assert remark in said
    assert "are not needed: nstlist" in text
    assert lockstep.json("run", "deck.yaml", *CPU)["step"] == 40


def test_an_mdp_file_gives_the_energies_of_gromacs(lockstep):
    expected = yaml.safe_load((DATA / "expected.yaml").read_text())["gromacs-pme"]["terms"]
    mdp = "coulombtype = PME\nrcoulomb = 0.9\nrvdw = 0.9\nvdw-modifier = none\n"
    mdp += "ewald-rtol = 1e-6\nfourierspacing = 0.04\n"
    imported(lockstep, [DATA / "mixture.gro", DATA / "mixture.top"], md_mdp=mdp)
    terms = lockstep.json("energy", "deck.yaml", *CPU)["terms"]
    for term in ("lj", "coulomb"):
        assert terms[term] + terms[term + "14"] == pytest.approx(expected[term], abs=0.01)


def test_a_tau_of_zero_couples_at_once_and_a_negative_one_not_at_all(lockstep):
    coupled = COUPLED.replace("berendsen", "v-rescale").replace("1 2", "0 -1")
    deck, said = beads(lockstep, md_mdp=BEADS + coupled)
    assert (deck["run"][0]["thermostat"]["group"], deck["run"][0]["thermostat"]["tau"]) == (
        "BEA",
        "0.01 ps",
    )
    assert "The group W has no thermostat" in said


def test_foreign_lambdas_become_windows(lockstep):
    mdp = "coulombtype = PME\nrcoulomb = 0.9\nrvdw = 0.9\nfree_energy = yes\ncouple_moltype = NA\n"
    mdp += "couple_lambda1 = none\ninit_lambda = 0.5\nforeign_lambda = 0.4 0.6\n"
    deck, _ = imported(lockstep, [DATA / "mixture.gro", DATA / "mixture.top"], md_mdp=mdp)
    assert deck["alchemy"]["windows"]["vdw"] == [0.4, 0.5, 0.6]


def test_a_psf_needs_its_parameters_and_periodic_settings_a_box(lockstep):
    files = [ROOT / "tests/data/charmm" / name for name in ("peptide.crd", "peptide.psf")]
    assert "prm and str files too" in imported(lockstep, files, 2)[1]
    files += [files[0].with_suffix(".prm"), files[0].with_name("solvent.str")]
    assert "the structure has no box" in imported(lockstep, files, 2, md_mdp=BEADS)[1]
    assert imported(lockstep, files)[0]["forces"] == [{"type": "topology", "cutoff": "none"}]


def test_annealing_becomes_a_stage_for_each_ramp(lockstep):
    annealing = "annealing = periodic no\nannealing-npoints = 3 0\n"
    annealing += "annealing-time = 0 0.05 0.15\nannealing-temp = 100 300 200\n"
    deck, _ = beads(lockstep, md_mdp=BEADS + COUPLED + annealing)
    assert [(stage["steps"], stage["thermostat"][0]["temperature"]) for stage in deck["run"]] == [
        (5, {"from": "100 K", "to": "300 K"}),
        (10, {"from": "300 K", "to": "200 K"}),
        (5, {"from": "100 K", "to": "300 K"}),
    ]


def test_free_energy_settings_become_alchemy(lockstep):
    mdp = "coulombtype = PME\nrcoulomb = 0.9\nrvdw = 0.9\nfree-energy = yes\ncouple-moltype = NA\n"
    mdp += "couple-lambda0 = none\ncouple-lambda1 = vdw-q\nsc-alpha = 0.5\n"
    mdp += "vdw-lambdas = 0 0.5 1 1\ncoul-lambdas = 0 0 0 1\ninit-lambda-state = 2\n"
    deck, _ = imported(lockstep, [DATA / "mixture.gro", DATA / "mixture.top"], md_mdp=mdp)
    assert deck["alchemy"]["windows"] == {
        "coul": [1, 1, 1, 0],
        "vdw": [1, 0.5, 0, 0],
        "bonded": [0] * 4,
    }
    assert deck["run"][0]["output"]["thermo"] == {"every": 50}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pull = yes", "md.mdp:8: pull = yes: import does not translate the pull code"),
        ("electric-field-z = 0.1 0 0 0", "electric-field-z = 0.1 0 0 0: Lockstep does not have"),
        ("vdwtype = PME", "vdwtype = PME: Lockstep can import only these"),
        ("constraints = all-angles", "constraints = all-angles"),
        ("integrator = bd", "integrator = bd"),
        ("nstenrgy = 5", "Did you mean 'nstenergy'?"),
        ("nsteps = 5", "'nsteps' is set on line 3 already"),
        ("tcoupl v-rescale", "md.mdp:8: a line of an mdp file is a name, = and a value"),
        ("tcoupl = v-rescale\ntc-grps = W\ntau-t = 1\nref-t = 300", "60 atoms are in none of"),
        ("comm-grps = Protein", "'Protein' is not a default group"),
        (
            "tau-p = 1,5\npcoupl = C-rescale\ncompressibility = 1\nref-p = 1",
            "'1,5' is not a number",
        ),
    ],
)
def test_what_cannot_be_carried_over_is_refused_by_name(lockstep, line, cause):
    assert cause in beads(lockstep, 2, md_mdp=BEADS + line + "\n")[1]
    assert not (lockstep.folder / "deck.yaml").exists()


def test_stages_must_agree_on_the_force_field(lockstep):
    said = beads(lockstep, 2, a_mdp=BEADS, b_mdp=BEADS.replace("1.1", "1.2"))[1]
    assert "b.mdp: its force field is not that of a.mdp" in said
    assert "cutoff: 1.2 nm, against 1.1 nm" in said


def test_a_deck_is_not_overwritten_and_names_its_files_from_its_own_folder(lockstep):
    for name in ("alcohol.gro", "alcohol.top"):
        shutil.copy(ROOT / "tests/data/release-0.1.0" / name, lockstep.folder)
    words = ("import", "alcohol.gro", "alcohol.top", "--output", "decks/first.yaml")
    lockstep(*words)
    deck = yaml.safe_load((lockstep.folder / "decks/first.yaml").read_text())
    assert deck["system"]["file"] == "../alcohol.gro"
    assert [stage["name"] for stage in deck["run"]] == ["minimize", "warm-up", "production"]
    assert "is there already" in lockstep(*words, status=2).stderr


ALANINE = [CASES / f"systems/alanine-dipeptide-explicit.{kind}" for kind in ("inpcrd", "prmtop")]
HEAT = """Heat, with the solute held
 &cntrl
  imin=0, irest=0, ntx=1, nstlim=30, dt=0.002, ! a comment
  ntc=2, ntf=2, cut=9.0, ntt=3, gamma_ln=2.0, tempi=50.0, temp0=300.0, ig=11,
  ntr=1, restraint_wt=5.0, restraintmask=':1-3 & !@H=', nmropt=1, ntpr=10, ioutfm=1
 /
 &wt type='TEMP0', istep1=0, istep2=20, value1=50.0, value2=300.0 /
 &wt type='END' /
"""
HOLD = """Groups in the old way
 &cntrl irest=1, ntx=5, nstlim=10, dt=0.002, ntc=2, ntf=2, cut=9, ntt=1,
  ntp=1, barostat=2, ntr=1 &end
Hold the middle residue
1.5
RES 2 2
END
END
"""


@needs_reference
def test_ambers_input_files_become_stages_that_run(lockstep):
    minimize = "Minimise\n &cntrl imin=1, maxcyc=5 /\n"
    deck, said = imported(lockstep, ALANINE, min_in=minimize, heat_in=HEAT, hold_mdin=HOLD)
    assert (deck["seed"], deck["constraints"]) == (11, "h-bonds")
    assert deck["forces"][0]["tail_correction"]
    assert deck["forces"][0]["electrostatics"]["alpha"] == pytest.approx(0.30768, abs=1e-5)
    assert deck["groups"] == {"restrained": "resid 1:3 and not name H*", "restrained_": "resid 2"}
    _, ramp, steady, hold = deck["run"]
    assert (ramp["steps"], steady["steps"]) == (20, 10)
    assert ramp["thermostat"]["temperature"] == {"from": "50 K", "to": "300 K"}
    assert steady["thermostat"] == {"type": "langevin", "temperature": "300 K", "tau": "0.5 ps"}
    assert (ramp["restrain"]["k"], hold["restrain"]["k"]) == ("10 kcal/mol/A2", "3 kcal/mol/A2")
    assert "velocities" not in hold
    assert "The Monte Carlo barostat becomes c-rescale" in said
    assert lockstep.json("run", "deck.yaml", *CPU)["step"] == 40


@needs_reference
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("&cntrl irest=1, ntx=5 /", "irest = 1: this goes on with earlier velocities"),
        ("&cntrl igb=5 /", "igb = 5"),
        ("&cntrl icfe=1 /", "icfe = 1: Lockstep cannot import this method"),
        ("&cntrl ntr=1, restraintmask=':1 <:5' /", "the mask cannot be read from '<:5' on"),
        ("&cntrl nmropt=1 /\n&wt type='END' /\nDISANG=x", "DISANG"),
        ("&cntrl nstlim=5", "does not end with /"),
        ("units real", "has no namelist &cntrl"),
    ],
)
def test_what_amber_has_and_lockstep_lacks_is_refused(lockstep, text, cause):
    assert cause in imported(lockstep, ALANINE, 2, md_in=f"Title\n{text}\n")[1]


@needs_reference
def test_charmm_guis_membrane_goes_through_its_eight_files(lockstep):
    case = CASES / "biomolecules/charmm-gui-dppc"
    files = [case / name for name in ("step5_input.gro.gz", "topol.top", "index.ndx.gz")]
    deck, _ = imported(lockstep, files + sorted(case.glob("*.mdp")))
    strengths = [stage.get("defines", ["", "=0"])[1].split("=")[1] for stage in deck["run"]]
    assert np.all(np.diff(np.array(strengths, dtype=float)) <= 0)
    short = {f"run__{n}__steps": 10 for n in range(1, 8)} | {"run__0__minimize__max_steps": 60}
    assert lockstep.json("run", "deck.yaml", *CPU, **short)["step"] == 70
