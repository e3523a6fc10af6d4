"""Compares Lockstep with OpenMM's Reference platform."""

import json

import numpy as np
import openmm
import pytest
from openmm import unit

KCAL = unit.kilocalorie_per_mole


def context_of(system, positions):
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), platform)
    context.setPositions(positions)
    context.computeVirtualSites()
    return context


def write_deck(lockstep, system, entry=None, **keys):
    forces = [{"type": "topology", **(entry or {})}]
    deck = {"units": "real", "system": system, "forces": forces, **keys}
    (lockstep.folder / "deck.yaml").write_text(json.dumps(deck, default=str))
    return "deck.yaml"


def assert_like_openmm(lockstep, deck, context, slack=1e-4, force_error=1e-5, backend="reference"):
    state = context.getState(getEnergy=True, getForces=True)
    wanted = state.getForces(asNumpy=True).value_in_unit(KCAL / unit.angstrom)
    # OpenMM leaves a site's force in its row, besides giving it to the parents.
    wanted[[context.getSystem().isVirtualSite(n) for n in range(len(wanted))]] = 0
    found = lockstep.json("energy", deck, "--backend", backend, "--forces", "forces.txt")
    energy = state.getPotentialEnergy().value_in_unit(KCAL)
    assert found["potential"] == pytest.approx(energy, rel=2e-6, abs=slack)
    forces = np.loadtxt(lockstep.folder / "forces.txt")
    assert np.linalg.norm(forces - wanted) < force_error * np.linalg.norm(wanted)
    return found
