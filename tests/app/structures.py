"""Builds a deck's starting structure, and gives it to ASE."""

import ase.io
import numpy as np
import yaml
from ase.neighborlist import neighbor_list
from scipy.spatial import KDTree

FORCES = [{"type": "soft", "cutoff": 0.5, "coefficients": {"default": {"a": 1e-9}}}]


def write_deck(lockstep, system, **sections):
    """Each section is YAML text or a Python value."""
    deck = {"units": "metal", "system": system, "forces": FORCES, **sections}
    deck = {key: yaml.safe_load(v) if isinstance(v, str) else v for key, v in deck.items()}
    (lockstep.folder / "d.yaml").write_text(yaml.safe_dump(deck))
    return "d.yaml"


def built(lockstep, system, *options, **sections):
    lockstep("export", write_deck(lockstep, system, **sections), "-o", "built.xyz", *options)
    return ase.io.read(lockstep.folder / "built.xyz")


def refusal(lockstep, system, **sections):
    return lockstep("check", write_deck(lockstep, system, **sections), status=2).stderr


def least_distance(atoms, within=3.0):
    return neighbor_list("d", atoms, within).min()


def assert_same_crystal(one, other, tolerance=1e-6):
    """The cells are equal, and so are the atoms, but for their order and their images."""
    assert len(one) == len(other)
    np.testing.assert_allclose(one.cell, other.cell, atol=1e-8)
    own, others = (atoms.get_scaled_positions() % 1 % 1 for atoms in (one, other))
    partners = KDTree(others, boxsize=1).query(own)[1]
    apart = own - others[partners]
    assert np.linalg.norm((apart - apart.round()) @ one.cell.array, axis=1).max() < tolerance
    assert len(set(partners)) == len(one)
    assert list(one.numbers) == list(other.numbers[partners])
