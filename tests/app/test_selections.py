"""MDAnalysis is the oracle of the selection language."""

import ase.io
import h5py
import numpy as np
import peptide
import pytest
from conftest import ROOT
from peptide import toy_run  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore")

SELECTIONS = [
    "protein and name CA",
    "backbone or water",
    "not water",
    "resname L?G S* and not name [CH]*",
    "name [!CH]* and chainID B L",
    "segid A and resid -1:2 4-5 9 to 10",
    "resid 5 and chainID A",
    "resid 5A-7",
    "resnum 5 or icode A",
    "type NX OX and element O",
    "index 0 7:9 or bynum 20-22 or id 40",
    "prop mass > 13 and prop 15 >= mass",
    "prop abs charge>=0.5 or charge -0.4 or mass 22 to 23",
    "prop charge == 0.41 or prop mass != 1.008 and chainID L",
    "name CA or name N and chainID B",
    "name CA or (name N and chainID B)",
    "not name CA and protein",
    "not (name CA and protein)",
    "around 3.5 protein",
    "around 7 resname LIG and name OH",
    "(around 7 resname LIG) and name O",
    "around 21 name NA",
    "byres name HG or name NA",
    "same residue as name OG and chainID B",
    "same fragment as index 3",
    "same resname as name OG",
    "same segment as resname GLY",
    "element H and bonded element O",
    "point 1 2 3 6.5",
    "atom B 2 CA or resindex 3",
]


def chosen(lockstep, path, selection, *options):
    lockstep("export", path, "--frame", "0", "--select", selection, *options, "-o", "some.xyz")
    atoms = ase.io.read(lockstep.folder / "some.xyz")
    return list(atoms.arrays.get("id", np.arange(1, len(atoms) + 1)) - 1)


def test_a_deck_s_groups_are_mdanalysis_s_selections(lockstep, toy):
    groups = [f"  g{n:02}: {text}" for n, text in enumerate(SELECTIONS)]
    deck = peptide.write(lockstep.folder)
    before, after = deck.read_text().split("groups:")[0], "run: [{steps: 1, timestep: 0.1 fs}]"
    output = "output: {trajectory: {every: 1}}"
    deck.write_text("\n".join([before, "groups:", *groups, after, output]))
    lockstep("run", deck, "--backend", "cpu")
    with h5py.File(lockstep.folder / "toy.out/trajectory.h5") as file:
        bits = file["parameters/lockstep/setup/groups"][:]
    universe = peptide.universe_of(toy)
    for bit, text in enumerate(SELECTIONS, 1):
        assert list(np.flatnonzero(bits >> bit & 1)) == list(universe.select_atoms(text).ix), text


@pytest.mark.parametrize("name", ["trajectory.h5", "checkpoint.h5"])
def test_labels_and_groups_reach_the_companion(lockstep, toy, name):
    universe = peptide.universe_of(toy)
    ligand = universe.select_atoms("resname LIG")
    pocket = universe.select_atoms("byres around 6 resname LIG")
    for text in ("chainID B or resid 5A or group ligand", "group pocket and prop charge < 0"):
        expected = universe.select_atoms(text, ligand=ligand, pocket=pocket)
        assert chosen(lockstep, toy / name, text) == list(expected.ix)


def test_distances_are_those_of_the_chosen_frame(lockstep, toy):
    universe = peptide.universe_of(toy)
    universe.trajectory[7]
    text = "around 3 protein and prop z < 10"
    lockstep("export", toy, "--frame", "7", "--select", text, "--species", "H", "-o", "some.xyz")
    found = ase.io.read(lockstep.folder / "some.xyz").arrays["id"] - 1
    assert list(found) == list(universe.select_atoms(f"element H and {text}").ix)


def test_a_trajectory_of_a_group_keeps_the_system_s_numbers(lockstep, toy):
    keys = {"output__trajectory__group": "ligand", "run__0__steps": 1}
    lockstep("run", toy.parent / "toy.yaml", "--backend", "cpu", "--output", "part", **keys)
    last = peptide.universe_of(toy).select_atoms("name HH").ix[0]
    assert chosen(lockstep, "part", f"index {last}") == [last]


def test_atoms_with_no_names_go_by_their_species(lockstep, mixture):
    expected = list(np.flatnonzero(mixture.names == "B"))
    assert chosen(lockstep, mixture.folder, "name B") == expected
    refused = lockstep("export", mixture.folder, "--select", "not water", status=2)
    assert "'water' needs names of residues" in refused.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("LIG", "'LIG' is not a keyword"),
        ("protein name CA", "'and' or 'or' must come before 'name'"),
        ("protein and", "a selection must follow 'and'"),
        ("(protein", "a '(' is not closed"),
        ("protein)", "a ')' has no '('"),
        ("name and water", "a value must follow 'name'"),
        ("resid 4:2", "ends before it begins"),
        ("resid 1,2", "'resid' takes whole numbers and ranges"),
        ("mass > 2", "a comparison begins with 'prop'"),
        ("prop speed > 2", "and not 'speed'"),
        ("around protein", "a number must follow 'around'"),
        ("name CA and altloc B", "does not have MDAnalysis's keyword 'altloc'"),
        ("group lipids", "there is no group 'lipids'. The groups are: all, ligand, pocket"),
        ("group pocket", "in a circle"),
        ("resname POPC", "no atom has the resname 'POPC' (there are: ALA GLY LIG NA SER SOL)"),
        ("(" * 500 + "all", "nested too deeply"),
    ],
)
def test_a_deck_s_bad_selection_is_refused_with_its_line(lockstep, toy, text, cause):
    deck = lockstep.folder / "bad.yaml"
    files = (toy.parent / "toy.yaml").read_text().replace("toy.", f"{toy.parent}/toy.")
    deck.write_text(files.replace("not protein", f'"{text}"'))
    message = lockstep("check", deck, status=2).stderr
    assert cause in message
    assert f"bad.yaml:{5 if 'circle' in cause else 7}:" in message


def test_a_name_that_matches_nothing_gets_a_warning(lockstep, toy):
    assert "'SOl'" in lockstep("export", toy, "--select", "not resname SOl").stderr
    assert "selects no atom" in lockstep("export", toy, "--select", "nucleic", status=2).stderr
    amines = ROOT / "tests/decks/protocols/amines.yaml"
    assert "needs chains" in lockstep("export", amines, "--select", "chainID A", status=2).stderr
