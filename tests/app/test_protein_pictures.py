"""Ribbons, tubes and sticks. Chain A is blue, chain B is orange, and the ligand is gold."""

import numpy as np
import pytest
from peptide import toy_run  # noqa: F401
from scipy import ndimage
from test_pictures import render

VIEW = ("--bare", "--size", "400x400", "--camera=-y")


def parts(pixels):
    """Where each chain and the ligand are."""
    red, green, blue = np.moveaxis(pixels, -1, 0)
    warm = red > blue + 50
    yellow = green - blue > 0.62 * (red - blue)
    return blue > red + 40, warm & ~yellow & (green > blue + 20), warm & yellow


def test_the_chains_are_whole_and_together(lockstep, toy):
    tube = parts(render(lockstep, toy, "--style", "tube", "--select", "protein", *VIEW))
    for chain in tube[:2]:
        assert np.ptp(np.nonzero(chain)[0]) > 230
        assert ndimage.label(ndimage.binary_dilation(chain, iterations=12))[1] == 1
    # The helix was built to the left of the hairpin.
    assert np.nonzero(tube[0])[1].mean() < 200 < np.nonzero(tube[1])[1].mean()


@pytest.mark.parametrize("chain", ["A", "B"])
def test_a_helix_and_a_strand_are_wider_than_a_coil(lockstep, toy, chain):
    """A tube of half the usual radius is as thin as a ribbon's coil."""
    options = ("--select", f"chainID {chain}", "--bare", "--size", "400x400")
    ribbon = parts(render(lockstep, toy, "--style", "ribbon", *options))[0]
    coil = parts(render(lockstep, toy, "--style", "tube", "--radius", "0.5", *options))[0]
    assert ribbon.sum() > 1.5 * coil.sum()


def test_the_camera_goes_to_the_focus(lockstep, toy):
    options = ("--style", "ribbon", "--bare", "--size", "400x400")
    wide = parts(render(lockstep, toy, *options))[2]
    close = parts(render(lockstep, toy, *options, "--focus", "group ligand"))[2]
    assert close.sum() > 2 * wide.sum() > 200
    np.testing.assert_allclose(np.mean(np.nonzero(close), axis=1), 200, atol=25)


def test_residues_are_coloured_along_the_chain(lockstep, toy):
    options = ("--style", "tube", "--color", "residue", "--select", "chainID A")
    red, green, blue = np.moveaxis(render(lockstep, toy, *options, *VIEW), -1, 0)
    first, last = (blue > green + 30) & (red > green + 20), (red > blue + 80) & (green > blue + 80)
    assert abs(np.nonzero(first)[0].mean() - np.nonzero(last)[0].mean()) > 200


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--style", "ribbon", "--select", "water"), "needs a protein or a nucleic acid"),
        (("--sticks", "protein"), "goes with --style ribbon or tube"),
        (("--focus", "resname X"), "--focus: 'resname X' selects no atom"),
    ],
)
def test_what_cannot_be_drawn_is_refused(lockstep, toy, options, cause):
    assert cause in lockstep("render", toy, *options, status=2).stderr
