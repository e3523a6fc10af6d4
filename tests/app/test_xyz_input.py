"""Each key and column of extended XYZ that bears on the state is used, or refused by name."""

import ase.io
import numpy as np
import pytest
from ase.constraints import FixAtoms

DECK = """
units: metal
system: {file: in.xyz}
forces: [{type: soft, cutoff: 2, coefficients: {default: {a: 1e-9}}}]
"""
RUN = "[{steps: 1, timestep: 0.001}]"
COULOMB = "[{type: coulomb, method: plain, cutoff: 4}]"


@pytest.fixture
def energy(lockstep):
    """Two atoms 3 angstrom apart, with further keys and columns."""
    (lockstep.folder / "d.yaml").write_text(DECK)

    def evaluate(keys="", columns="", values=("", ""), status=0, **settings):
        if values is not None:
            (lockstep.folder / "in.xyz").write_text(
                f'2\nLattice="10 0 0 0 10 0 0 0 10" '
                f"Properties=species:S:1:pos:R:3{columns} {keys}\n"
                f"Na -1 0 0 {values[0]}\nCl 2 0 0 {values[1]}\n"
            )
        return lockstep.json("energy", "d.yaml", "--backend", "cpu", status=status, **settings)

    return evaluate


@pytest.mark.parametrize("key", ["Origin", "cell_origin"])
def test_regions_see_the_places_of_a_box_with_an_origin(energy, key):
    found = energy(f'{key}="-5 -5 -5"', system__region="{block: {x: [-2, 0]}}")
    assert found["atoms"] == 1


def test_an_origin_that_names_a_source_is_no_corner(energy):
    assert energy("origin=materials_project")["atoms"] == 2
    assert "three numbers" in energy('Origin="1 2"', status=2)["error"]


@pytest.mark.parametrize("name", ["initial_charges", "charges", "charge", "q"])
def test_charges_are_read_and_the_deck_overrides_them(energy, name):
    columns = {"columns": f":{name}:R:1", "values": (0.5, -0.5), "forces": COULOMB}
    assert energy(**columns)["potential"] == pytest.approx(-14.399645 / 12, rel=1e-5)
    found = energy(**columns, system__charges="{Na: 1}")
    assert found["potential"] == pytest.approx(-14.399645 / 6, rel=1e-5)


def test_velocities_are_converted_from_the_files_units(energy):
    moving = (":vel:R:3", ("1 0 0", "0 0 0"))
    assert energy("units=real", *moving)["kinetic"] == pytest.approx(
        1e6 * energy("", *moving)["kinetic"]
    )
    assert "units: lj" in energy("units=lj", *moving, status=2)["error"]
    assert "units=si" in energy("units=si", *moving, status=2)["error"]


def test_parts_of_a_velocity_are_not_dropped(energy):
    assert "'vx'" in energy("", ":vx:R:1:vy:R:1:vz:R:1", ("1 0 0", "0 0 0"), status=2)["error"]


def test_velocities_that_ase_has_left_behind_are_refused(lockstep, energy):
    kinetic = energy("", ":vel:R:3", ("1 0 0", "0 2 0"))["kinetic"]
    lockstep("export", "d.yaml", "--output", "out.xyz")
    atoms = ase.io.read(lockstep.folder / "out.xyz")
    ase.io.write(lockstep.folder / "in.xyz", atoms)
    assert energy(values=None)["kinetic"] == pytest.approx(kinetic)
    atoms.set_velocities(np.ones((2, 3)))
    ase.io.write(lockstep.folder / "in.xyz", atoms)
    assert "disagree" in energy(values=None, status=2)["error"]


def test_atoms_that_ase_has_fixed_must_be_frozen(lockstep, energy):
    energy()
    atoms = ase.io.read(lockstep.folder / "in.xyz")
    atoms.set_constraint(FixAtoms([0]))
    ase.io.write(lockstep.folder / "in.xyz", atoms)
    assert "move_mask" in energy(values=None, run=RUN, status=2)["error"]
    assert energy(values=None, run=RUN, groups="{g: {ids: 1}}", run__0__freeze="g")["atoms"] == 2
    assert energy("", ":move_mask:L:1", ("T", "T"), run=RUN)["atoms"] == 2


def test_ids_are_the_files_or_refused(energy):
    assert energy("", ":id:I:1", (5, 9), groups="{g: {ids: 9}}")["atoms"] == 2
    assert "no atom" in energy("", ":id:I:1", (5, 9), groups="{g: {ids: 2}}", status=2)["error"]
    assert "Sort" in energy("", ":id:I:1", (2, 1), groups="{g: {ids: 2}}", status=2)["error"]
    assert energy("", ":id:I:1", (2, 1))["atoms"] == 2


def test_charges_that_no_force_uses_are_pointed_out(lockstep, energy):
    energy(columns=":charge:R:1", values=(0.5, -0.5))
    assert "charges are not used" in lockstep("check", "d.yaml").stderr
    assert lockstep("check", "d.yaml", system__charges="none").stderr == ""
