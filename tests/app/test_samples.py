"""Samples of several parts, joined regions and the velocities of groups, against ASE and NumPy."""

import hashlib
import re

import ase.build
import ase.io
import numpy as np
import pytest
import yaml
from ase import units
from ase.neighborlist import neighbor_list
from structures import assert_same_crystal, built, least_distance, refusal, write_deck

A = 3.615
NEAREST = A / 2**0.5
COPPER = {"type": "fcc", "constant": A, "species": "Cu"}
NICKEL = {"type": "fcc", "constant": 3.52, "species": "Ni"}
CPU = ("--backend", "cpu", "--threads", "1")


def copper(*cells):
    return {**COPPER, "cells": list(cells)}


def random_region(random, depth):
    """Returns a region in a cube of 18, and a function that tells which points it holds."""
    centre, size = random.uniform(4, 14, 3), random.uniform(4, 9)
    kind = random.integers(3, 5) if depth == 2 else random.integers(5 if depth else 3)
    if kind == 0:
        region = {"sphere": {"center": centre.tolist(), "radius": size}}
        holds = lambda r: np.linalg.norm(r - centre, axis=1) <= size  # noqa: E731
    elif kind == 1:
        normal = random.normal(size=3)
        region = {"half_space": {"center": centre.tolist(), "normal": normal.tolist()}}
        holds = lambda r: (r - centre) @ normal >= 0  # noqa: E731
    elif kind == 2:
        region = {"slab": {"axis": "y", "center": centre.tolist(), "thickness": size}}
        holds = lambda r: abs(r[:, 1] - centre[1]) < size / 2  # noqa: E731
    else:
        items = [random_region(random, depth - 1) for _ in range(2)]
        region = {"union" if kind == 3 else "intersection": [item[0] for item in items]}
        join = np.any if kind == 3 else np.all
        holds = lambda r: join([item[1](r) for item in items], axis=0)  # noqa: E731
    region["outside"] = outside = bool(random.random() < 0.3)
    return region, lambda r: holds(r) != outside


@pytest.mark.parametrize("seed", range(6))
def test_joined_regions_cut_lattices_parts_and_groups_alike(lockstep, seed):
    whole = ase.build.bulk("Cu", a=A, cubic=True) * 5
    random = np.random.default_rng(seed)
    wanted = []
    while not 0 < len(wanted) < len(whole):
        region, holds = random_region(random, 2)
        wanted = whole[holds(whole.positions)]
    lattice = {"lattice": copper(5, 5, 5)}
    assert_same_crystal(built(lockstep, {**lattice, "region": region}), wanted)
    assert_same_crystal(built(lockstep, {"parts": [{**lattice, "region": region}]}), wanted)
    moved = {**lattice, "velocities": {"groups": {"g": {"velocity": [1, 0, 0]}}}}
    atoms = built(lockstep, moved, groups={"g": {"region": region}})
    assert_same_crystal(atoms[atoms.arrays["velo"][:, 0] > 0], wanted)


@pytest.mark.parametrize("seed", range(3))
def test_a_turned_crystal_fills_a_tilted_box_as_ase_turns_it(lockstep, seed):
    random = np.random.default_rng(seed)
    axis, angle, origin = random.normal(size=3), random.uniform(0, 180), random.uniform(0, 9, 3)
    box = np.diag([14, 11, 9]) + random.uniform(-2, 2, (3, 3))
    wanted = ase.build.bulk("Cu", a=A, cubic=True) * 16
    wanted.translate([-8 * A] * 3)
    wanted.rotate(angle, axis)
    wanted.translate(origin)
    wanted.cell = box
    fractions = wanted.get_scaled_positions(wrap=False)
    wanted = wanted[((fractions >= 0) & (fractions < 1)).all(axis=1)]
    rotate = {"axis": axis.tolist(), "angle": f"{angle} deg"}
    part = {"lattice": COPPER, "rotate": rotate, "shift": origin.tolist()}
    found = built(lockstep, {"box": box.tolist(), "parts": [part], "gap": 0})
    assert_same_crystal(found, wanted)


def test_a_file_that_fills_is_the_crystal_of_its_cell(lockstep):
    ase.io.write(
        lockstep.folder / "salt.cif", ase.build.bulk("NaCl", "rocksalt", a=5.6, cubic=True)
    )
    ase.io.write(lockstep.folder / "POSCAR", ase.build.bulk("NaCl", "rocksalt", a=5.6))
    wanted = ase.build.bulk("NaCl", "rocksalt", a=5.6, cubic=True) * (2, 3, 2)
    for name in ["salt.cif", "POSCAR"]:
        system = {"box": [11.2, 16.8, 11.2], "parts": [{"file": name, "fill": True}]}
        assert_same_crystal(built(lockstep, system), wanted)
    assert_same_crystal(
        built(lockstep, "{parts: [{file: salt.cif, replicate: [2, 3, 2]}]}"), wanted
    )


def test_a_file_is_placed_whole_and_pushes_earlier_atoms_out(lockstep):
    molecule = ase.build.molecule("C6H6")
    ase.io.write(lockstep.folder / "ring.xyz", molecule, format="xyz")
    rotate = {"axis": "x", "angle": "40 deg"}
    parts = [
        {"lattice": copper(4, 4, 4)},
        {"file": "ring.xyz", "center": [0, 7, 7], "rotate": rotate},
    ]
    found = built(lockstep, {"parts": parts, "gap": 2.8, "masses": {"H": 2, "Cu": 60}})
    molecule.rotate(40, "x", center="COP")
    molecule.translate([0, 7, 7] - molecule.positions.mean(axis=0))
    wanted = ase.build.bulk("Cu", a=A, cubic=True) * 4 + molecule
    near = wanted.get_all_distances(mic=True)[:, 256:].min(axis=1) < 2.8
    near[256:] = False
    assert_same_crystal(found, wanted[~near])
    assert set(found.get_masses().round()) == {2, 12, 60}


def test_a_later_part_replaces_the_atoms_in_its_region(lockstep):
    ball = {
        "lattice": {**NICKEL, "species": {"Ni": 0.75, "Al": 0.25}},
        "region": {"sphere": {"radius": 7}},
    }
    found = built(lockstep, {"parts": [{"lattice": copper(6, 6, 6)}, ball]})
    inside = np.linalg.norm(found.positions - 3 * A, axis=1) <= 7
    assert ((found.symbols == "Cu") != inside).all()
    assert sum(found.symbols == "Al") == round(inside.sum() / 4)
    assert least_distance(found) >= 0.7 * 3.52 / 2**0.5


def test_a_crystal_that_does_not_fit_the_box_gets_a_warning(lockstep):
    def warnings(edge):
        system = {"box": [4 * A, edge, 4 * A], "parts": [{"lattice": COPPER}]}
        return lockstep("check", write_deck(lockstep, system)).stderr

    assert re.findall(r"box's vector (\w)", warnings(15)) == ["b"]
    assert "repeat" not in warnings(4 * A)


def grain_sizes(atoms):
    """Counts the atoms with a perfect first shell by their orientation, up to cubic symmetry."""
    first, vectors = neighbor_list("iD", atoms, 1.2 * NEAREST)
    perfect = np.bincount(first, abs(np.linalg.norm(vectors, axis=1) - NEAREST) < 1e-6) == 12
    perfect &= np.bincount(first) == 12
    invariants = np.stack([np.bincount(first, vectors[:, k] ** 4) for k in (0, 1)], axis=1)
    return np.unique(invariants[perfect].round(3), axis=0, return_counts=True)[1]


@pytest.mark.parametrize(
    ("box", "grains"),
    [
        ([45, 45, 45], 3),
        ([[50, 0, 0], [15, 45, 0], [-10, 12, 42]], 4),
        ([90, 80, 2 * A], {"count": 5, "axis": "z"}),
    ],
)
def test_grains_fill_the_box_and_have_one_orientation_each(lockstep, box, grains):
    found = built(lockstep, {"box": box, "parts": [{"lattice": COPPER, "grains": grains}]})
    assert 0.93 < len(found) / found.get_volume() / (4 / A**3) < 1
    assert least_distance(found) >= 0.7 * NEAREST
    sizes = grain_sizes(found)
    assert len(sizes) == (grains["count"] if isinstance(grains, dict) else grains)
    assert sizes.sum() > 0.45 * len(found)


def test_the_faces_of_the_box_are_not_grain_boundaries(lockstep):
    found = built(lockstep, {"box": [50, 50, 50], "parts": [{"lattice": COPPER, "grains": 2}]})
    first, distances = neighbor_list("id", found, 1.2 * NEAREST)
    perfect = np.bincount(first, abs(distances - NEAREST) < 1e-6) == 12
    assert perfect[(found.positions < 1.5).any(axis=1)].mean() > 0.35


def test_grains_of_a_plane_stay_in_it(lockstep):
    lattice = {"type": "hex", "constant": 2.5, "species": "Cu"}
    found = built(
        lockstep, {"dimension": 2, "box": [60, 50], "parts": [{"lattice": lattice, "grains": 4}]}
    )
    assert abs(found.positions[:, 2]).max() < 1e-9
    assert 0.93 < len(found) / 3000 * 2.5**2 * 3**0.5 / 2 < 1


def test_the_seed_alone_decides_the_bits_of_a_polycrystal(lockstep):
    def digest(grains, seed):
        lattice = {**COPPER, "species": {"Cu": 0.5, "Ni": 0.5}}
        ball = {
            "lattice": NICKEL,
            "region": {"sphere": {"radius": 6}},
            "rotate": {"axis": [1, 2, 3], "angle": 1},
        }
        system = {"box": [25, 25, 25], "parts": [{"lattice": lattice, "grains": grains}, ball]}
        positions = built(lockstep, system, seed=seed).positions
        return hashlib.sha256(positions.tobytes()).hexdigest()[:16]

    assert digest(3, 7) == digest({"count": 3, "seed": 7}, 1) == "d85d9c7b31bc6783"
    assert digest(3, 8) != digest(3, 7)


def test_a_part_is_a_group_after_cuts_and_copies(lockstep):
    film = {
        "name": "film",
        "lattice": {**COPPER, "species": "Ni"},
        "region": {"block": {"z": [7, 11]}},
    }
    system = {
        "parts": [{"lattice": copper(3, 3, 4)}, film],
        "region": {"cylinder": {"axis": "z", "radius": 5}},
        "vacancies": 9,
        "replicate": [2, 1, 1],
        "velocities": {"groups": {"g": {"velocity": [0, 2, 0]}}},
    }
    found = built(lockstep, system, groups={"g": {"part": "film"}})
    assert list(found.arrays["velo"][:, 1]) == [2 * (s == "Ni") for s in found.symbols]


def test_a_knock_on_atom_has_its_energy_and_the_others_their_heat(lockstep):
    hot = {"lattice": copper(4, 4, 4), "velocities": {"temperature": 300}}
    before = built(lockstep, hot)
    hot["velocities"]["groups"] = {"hit": {"energy": "2 keV", "direction": [1, 3, -5]}}
    after = built(lockstep, hot, groups={"hit": {"nearest": [14.3, 1.7, 1.9]}})
    (hit,) = np.flatnonzero((before.get_momenta() != after.get_momenta()).any(axis=1))
    assert after.positions[hit] == pytest.approx([0, A / 2, A / 2])
    assert after[[hit]].get_kinetic_energy() == pytest.approx(2000, rel=1e-6)
    velocity = after.get_velocities()[hit]
    assert velocity / velocity[0] == pytest.approx([1, 3, -5], rel=1e-6)


def test_a_moving_group_keeps_its_heat_and_its_momentum_under_a_thermostat(lockstep):
    system = {"lattice": copper(4, 4, 4), "velocities": {"temperature": 300}}
    before = built(lockstep, system)
    system["velocities"]["groups"] = {"top": {"velocity": [0, 0, "-500 m/s"]}}
    stage = {
        "steps": 1,
        "timestep": 1e-6,
        "thermostat": {"type": "nose-hoover", "temperature": 300, "tau": 100},
    }
    deck = write_deck(
        lockstep, system, groups={"top": {"region": {"half_space": {"normal": "z"}}}}, run=[stage]
    )
    lockstep("run", deck, *CPU)
    lockstep("export", "d.out/checkpoint.h5", "-o", "end.xyz")
    top = before.positions[:, 2] > 7
    wanted = before.get_velocities() * units.fs * 1e3
    wanted[top] += [0, 0, -5] - wanted[top].mean(axis=0)
    np.testing.assert_allclose(
        ase.io.read(lockstep.folder / "end.xyz").arrays["velo"], wanted, atol=1e-4
    )


def test_a_run_of_parts_resumes_unless_a_file_has_changed(lockstep):
    piece = lockstep.folder / "piece.xyz"
    piece.write_text("2\n\nNi 1 1 1\nNi 3 2 1\n")
    system = {
        "parts": [{"lattice": copper(3, 3, 3)}, {"file": "piece.xyz"}],
        "velocities": {"temperature": 300},
    }
    deck = write_deck(lockstep, system, run=[{"steps": 30, "timestep": 0.001}])
    whole = lockstep.json("run", deck, *CPU, "-o", "whole.out")
    lockstep("run", deck, *CPU, run__0__steps=10)
    lockstep("run", deck, *CPU, "--resume", run__0__steps=20)
    piece.write_text("2\n\nNi 1 1 1\nNi 3 2 1.01\n")
    assert "another structure" in lockstep("run", deck, *CPU, "--resume", status=2).stderr
    piece.unlink()
    assert lockstep.json("run", deck, *CPU, "--resume")["state_hash"] == whole["state_hash"]


def test_the_samples_of_the_manual_are_sound(lockstep):
    blocks = re.findall(r"```yaml\n(.*?)```", (lockstep.root / "docs/samples.md").read_text(), re.S)
    decks = [yaml.safe_load(block) for block in blocks if "file:" not in block]
    assert len(decks) == 5
    forces = "[{type: lj, cutoff: 2, coefficients: {default: {epsilon: 1, sigma: 0.3}}}]"
    for deck in decks:
        assert lockstep("check", write_deck(lockstep, forces=forces, **deck)).stderr == ""


def test_the_bicrystal_of_the_manual_is_a_mirror_twin(lockstep):
    text = (lockstep.root / "docs/samples.md").read_text().split("### A bicrystal")[1]
    found = built(lockstep, {**yaml.safe_load(text.split("```")[1][4:])["system"], "gap": 0})
    mirrored = found.copy()
    mirrored.positions[:, 1] *= -1
    assert_same_crystal(found, mirrored)
    assert len(found) == round(4 * found.get_volume() / A**3)


CU = "lattice: {type: fcc, constant: 3.6, species: Cu}"
BLOCK = "lattice: {type: fcc, constant: 3.6, species: Cu, cells: [3, 3, 3]}"


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (f"parts: [{{{CU}}}]", "the parts need a box"),
        (f"parts: [{{{BLOCK}}}, {{{BLOCK}}}]", "'cells' does not go with"),
        (f"parts: [{{{BLOCK}}}, {{{CU}}}]", "no atom of this part is left"),
        (f"parts: [{{{BLOCK}, grains: 2, shift: [1, 0, 0]}}]", "'shift' does not go with"),
        (f"parts: [{{{BLOCK}, grains: 5000}}]", "more grains than atoms"),
        (f"parts: [{{{BLOCK}}}], masses: {{Ni: 1}}", "no species 'Ni'"),
        ("parts: [{name: a}]", "either 'lattice' or 'file'"),
        (f"{BLOCK}, gap: 1", "'gap' does not go with"),
        (f"{BLOCK}, region: {{half_space: {{normal: [0, 0, 0]}}}}", "cannot be zero"),
        (f"{BLOCK}, velocities: {{groups: {{all: {{energy: 1}}}}}}", "both 'energy' and"),
        (f"{BLOCK}, velocities: {{groups: {{x: {{velocity: [1, 0, 0]}}}}}}", "no group 'x'"),
    ],
)
def test_a_sample_that_cannot_be_built_is_refused(lockstep, system, message):
    assert re.search(rf"d.yaml:\d+:\d+: .*{message}", refusal(lockstep, f"{{{system}}}"))


@pytest.mark.parametrize("key", ["velocities: {temperature: 1}", "freeze: g"])
def test_a_velocity_that_the_first_stage_would_discard_is_refused(lockstep, key):
    system = f"{{{BLOCK}, velocities: {{groups: {{g: {{velocity: [1, 0, 0]}}}}}}}}"
    run = f"[{{steps: 1, timestep: 0.001, {key}}}]"
    assert "would be lost" in refusal(lockstep, system, groups="{g: {nearest: center}}", run=run)
