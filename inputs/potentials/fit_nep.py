"""Writes Si.nep: a small NEP that is fitted to the Stillinger-Weber potential of Si.sw.

It lets the examples and the tests run without a published model, and is not meant for research.
The radial functions are NEP's basis itself, so only the network is fitted, by the method of
Levenberg and Marquardt. It needs NumPy and Lockstep's Python module.
"""

from collections.abc import Iterator
from pathlib import Path

import lockstep
import numpy as np
from numpy.polynomial import chebyshev, legendre
from numpy.typing import NDArray

Array = NDArray[np.float64]

HERE = Path(__file__).resolve().parent
CUTOFF = 3.8
RADIAL, ANGULAR, DEGREE, NEURONS = 8, 5, 2, 10
DESCRIPTORS = RADIAL + ANGULAR * DEGREE


def samples() -> Iterator[tuple[Array, float, Array]]:
    """Yields offsets between all atoms, the energy and the forces, of crystals and liquids."""
    for constant in (5.0, 5.25, 5.431, 5.6, 5.9):
        for temperature in (300, 1500, 3500, 7000):
            bath = {"type": "langevin", "temperature": temperature, "tau": 0.05}
            lattice = {"type": "diamond", "constant": constant, "cells": [2, 2, 2], "species": "Si"}
            deck = {
                "units": "metal",
                "system": {"lattice": lattice},
                "forces": [{"type": "sw", "file": HERE / "Si.sw"}],
                "run": [{"steps": 6000, "timestep": "1 fs", "thermostat": bath}],
            }
            simulation = lockstep.Simulation(deck, "cpu", threads=1)
            for _ in range(3):
                simulation.step(2000)
                offsets = simulation.positions[None] - simulation.positions[:, None]
                offsets -= 2 * constant * np.round(offsets / (2 * constant))
                yield offsets, simulation.thermo()["potential"], simulation.forces


def describe(offsets: Array) -> tuple[Array, Array]:
    """Returns one atom's descriptors, and their gradients by each neighbour."""
    r = np.linalg.norm(offsets, axis=1)
    unit, x = offsets / r[:, None], r / CUTOFF
    series = (np.eye(RADIAL) + np.eye(RADIAL)[:, :1]) / 2
    y, fall = 2 * (x - 1) ** 2 - 1, (1 + np.cos(np.pi * x)) / 2
    bare = chebyshev.chebval(y, series)
    g = bare * fall
    slope = chebyshev.chebval(y, chebyshev.chebder(series)) * 4 * (x - 1) * fall
    outward = ((slope - bare * np.pi / 2 * np.sin(np.pi * x)) / CUTOFF)[..., None] * unit
    values, gradients = [g.sum(axis=1)], [outward]
    cosine, g, outward = unit @ unit.T, g[:ANGULAR], outward[:ANGULAR]
    turning = (unit[None] - cosine[..., None] * unit[:, None]) / r[:, None, None]
    for degree in range(1, DEGREE + 1):
        shape = legendre.Legendre.basis(degree) * (2 * degree + 1) / (4 * np.pi)
        sums = g @ shape(cosine)
        across = np.einsum("nj,nk,jk,jkx->njx", g, g, shape.deriv()(cosine), turning)
        values.append((g * sums).sum(axis=1))
        gradients.append(2 * (outward * sums[..., None] + across))
    return np.concatenate(values), np.concatenate(gradients)


def describe_all(offsets: Array) -> tuple[Array, Array]:
    """Returns every atom's descriptors, and their slopes by every coordinate."""
    count = len(offsets)
    values, slopes = np.zeros((count, DESCRIPTORS)), np.zeros((count, DESCRIPTORS, count, 3))
    for atom, own in enumerate(offsets):
        near = (np.linalg.norm(own, axis=1) < CUTOFF) & (np.arange(count) != atom)
        values[atom], gradients = describe(own[near])
        slopes[atom][:, near] = gradients
        slopes[atom][:, atom] = -gradients.sum(axis=1)
    return values, slopes.reshape(count, DESCRIPTORS, -1)


def predict(parameters: Array, q: Array, slopes: Array) -> tuple[Array, Array]:
    """Returns the energy and the forces, and their derivatives by the parameters."""
    weights = parameters[: -2 * NEURONS - 1].reshape(NEURONS, -1)
    biases, outputs = parameters[-2 * NEURONS - 1 : -1].reshape(2, -1)
    t = np.tanh(q @ weights.T - biases)
    first, second = outputs * (1 - t * t), -2 * outputs * t * (1 - t * t)
    moved = weights @ slopes
    bent = second[..., None] * moved
    of_energy = [(first.T @ q).ravel(), -first.sum(axis=0), t.sum(axis=0), [-len(q)]]
    by_weights = np.tensordot(first, slopes, (0, 0)) + np.tensordot(q, bent, (0, 0)).swapaxes(0, 1)
    by_outputs = np.einsum("ih,ihx->hx", 1 - t * t, moved)
    of_forces = [by_weights.reshape(weights.size, -1), -bent.sum(axis=0), by_outputs]
    return (
        np.append((t @ outputs - parameters[-1]).sum(), -outputs @ by_outputs),
        np.column_stack([np.concatenate(of_energy), -np.vstack([*of_forces, 0 * by_outputs[0]])]).T,
    )


def main() -> None:
    data = [(*describe_all(offsets), np.append(e, forces)) for offsets, e, forces in samples()]
    scales = 1 / np.ptp(np.vstack([q for q, _, _ in data]), axis=0)

    def misfit(parameters: Array) -> tuple[Array, Array]:
        rows = [predict(parameters, q * scales, slopes * scales[:, None]) for q, slopes, _ in data]
        errors = [row[0] - wanted for row, (_, _, wanted) in zip(rows, data, strict=True)]
        # Small weights keep the network tame where it has seen nothing.
        tame = 0.03 * np.eye(len(parameters))
        return np.append(errors, tame @ parameters), np.vstack([*(row[1] for row in rows), tame])

    parameters = np.random.default_rng(1).normal(0, 0.3, NEURONS * (DESCRIPTORS + 2) + 1)
    (errors, slopes), damping = misfit(parameters), 100.0
    for _ in range(300):
        curvature = slopes.T @ slopes + damping * np.eye(len(parameters))
        trial = parameters - np.linalg.solve(curvature, slopes.T @ errors)
        found = misfit(trial)
        better = found[0] @ found[0] < errors @ errors
        if better:
            parameters, (errors, slopes) = trial, found
        damping *= 0.5 if better else 4
    print(f"The RMS error of the forces is about {errors.std():.3f} eV/Å")

    header = ["nep4_zbl 1 Si", "zbl 0.9 1.8", f"cutoff {CUTOFF} {CUTOFF} 40 40"]
    header += [f"{key} {RADIAL - 1} {ANGULAR - 1}" for key in ("n_max", "basis_size")]
    header += [f"l_max {DEGREE} 0 0", f"ANN {NEURONS} 0"]
    numbers = [*parameters, *np.eye(RADIAL).ravel(), *np.eye(ANGULAR).ravel(), *scales]
    (HERE / "Si.nep").write_text("\n".join([*header, *(f"{n:.7g}" for n in numbers), ""]))


if __name__ == "__main__":
    main()
