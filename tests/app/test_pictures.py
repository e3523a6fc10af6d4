"""Pictures, movies and the report, all made with no display."""

import base64
import io
import json
import re
import shutil
import subprocess

import h5md
import h5py
import numpy as np
import pytest
from PIL import Image

SMALL = ("--size", "320x240")


def render(lockstep, *words):
    lockstep("render", *words, "--output", "x.png")
    return np.array(Image.open(lockstep.folder / "x.png").convert("RGB")).astype(int)


def hues(pixels):
    """Where it is blue, orange and green."""
    red, green, blue = np.moveaxis(pixels, -1, 0)
    return blue > red + 40, red > blue + 40, (green > red + 40) & (green > blue + 25)


@pytest.fixture
def pair(lockstep):
    """A blue atom, and an orange one to the right of it and above, in a box of 10."""
    h5md.write(
        lockstep.folder / "pair.h5",
        [[[3, 3, 2], [6, 7, 8]]],
        np.full(3, 10.0),
        species=np.array([1, 2]),
    )
    return ("pair.h5", "--units", "lj", "--radius", 2, "--bare", "--size", "400x400")


def test_spheres_are_round_shaded_and_where_the_atoms_are(lockstep, pair):
    pixels = render(lockstep, *pair, "--camera", "z")
    edge = np.flatnonzero(pixels[200].max(axis=1) < 160)
    scale = (edge[-1] - edge[0]) / 10
    for mask, (x, y) in zip(hues(pixels), [(3, 3), (6, 7)], strict=False):
        rows, columns = np.nonzero(mask)
        np.testing.assert_allclose(
            [columns.mean(), rows.mean()], [edge[0] + scale * x, edge[-1] - scale * y], atol=1.5
        )
        assert len(rows) == pytest.approx(np.pi * scale**2, rel=0.06)
        assert np.ptp(pixels[mask].sum(axis=1)) > 200

    for words, shown in [
        (("--clip", "z=0.5"), [True, False]),
        (("--clip=-1,-1,0",), [False, True]),
        (("--species", "2"), [False, True]),
    ]:
        assert [mask.any() for mask in hues(render(lockstep, *pair, *words))[:2]] == shown
    near, far = hues(render(lockstep, *pair, "--camera=-z", "--perspective"))[:2]
    assert near.sum() > 1.2 * far.sum()


def test_centring_joins_what_lies_across_a_face(lockstep):
    h5md.write(lockstep.folder / "split.h5", [[[0.5, 0.5, 5], [9.5, 9.5, 5]]], np.full(3, 10.0))
    pixels = render(
        lockstep, "split.h5", "--center", "--camera", "z", "--bare", "--size", "200x200"
    )
    assert np.abs(np.argwhere(hues(pixels)[0]) - 100).max() < 25


def test_bonds_are_drawn(lockstep, pair):
    with h5py.File(lockstep.folder / "pair.h5", "a") as file:
        file["connectivity/bonds"] = [[0, 1]]
    blue, orange, _ = hues(render(lockstep, *pair, "--camera", "z"))
    assert (blue[1:] & orange[:-1]).any() or (blue[2:] & orange[:-2]).any()


def test_colourings(lockstep, mixture, liquid):
    words = (*SMALL, "--bare", "--color")
    assert hues(render(lockstep, "nve", *words, "structure"))[2].mean() > 0.2
    assert hues(render(lockstep, liquid.folder, *words, "structure"))[2].mean() < 0.01
    for color in ("speed", "displacement"):
        assert (
            hues(render(lockstep, mixture.folder, *words, color, "--range", "0:1e-3"))[1].mean()
            > 0.1
        )
        assert not hues(render(lockstep, mixture.folder, *words, color, "--range", "0:1e3"))[
            1
        ].any()
    # A checkpoint has no energies, so they are computed.
    stored, computed = (
        render(lockstep, path, *words, "energy")
        for path in (mixture.folder, mixture.folder / "checkpoint.h5")
    )
    assert (
        np.abs(stored - computed).mean()
        < 0.1
        < np.abs(stored - render(lockstep, mixture.folder, *words, "speed")).mean()
    )


@pytest.mark.parametrize("name", ["a movie:1.mp4", "movie.gif"])
def test_a_movie_has_each_frame(lockstep, mixture, name):
    lockstep("render", mixture.folder, "--frames", "::10", "--size", "161x121", "--output", name)
    command = [
        "ffmpeg",
        "-i",
        lockstep.folder / name,
        "-vf",
        "crop=160:120:0:0",
        "-pix_fmt",
        "rgb24",
        "-fps_mode",
        "passthrough",
        "-f",
        "rawvideo",
        "-",
    ]
    frames = (
        np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "u1")
        .reshape(-1, 120, 160, 3)
        .astype(int)
    )
    assert len(frames) == len(mixture.time[::10])
    assert all(mask.any() for mask in hues(frames[0])[:2])
    assert np.abs(frames[0] - frames[-1]).mean() > 2


def test_what_is_missing_is_named(lockstep, mixture):
    nothing = {"PATH": str(lockstep.folder)}
    assert "apt install xvfb" in lockstep("render", mixture.folder, env=nothing, status=4).stderr
    assert (
        "apt install ffmpeg"
        in lockstep("render", mixture.folder, "-o", "x.mp4", env=nothing, status=4).stderr
    )
    assert "lockstep render" in lockstep("view", mixture.folder, status=4).stderr
    for option, value in [
        ("--size", "1x1"),
        ("--camera", "top"),
        ("--clip", "w=2"),
        ("--range", "3"),
        ("--output", "x.bmp"),
    ]:
        assert value in lockstep("render", mixture.folder, option, value, status=2).stderr
    assert not list(lockstep.folder.iterdir())

    alone = shutil.copy(lockstep.command()[0], lockstep.folder)
    done = subprocess.run([alone, "render", mixture.folder, "--json"], capture_output=True)
    assert done.returncode == 4 and "Cairo" in json.loads(done.stdout)["error"]
    assert "vtk" not in subprocess.run(["ldd", alone], capture_output=True, text=True).stdout


def test_the_report_is_one_file_with_all_its_parts(lockstep, mixture):
    assert lockstep.json("report", mixture.folder, *SMALL)["files"] == ["mixture-report.html"]
    page = (lockstep.folder / "mixture-report.html").read_text()
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 4 and all(
        source.startswith("data:image/png;base64,") for source in sources
    )
    for source in sources:
        assert np.array(Image.open(io.BytesIO(base64.b64decode(source[22:])))).std() > 10
    summary = json.loads((mixture.folder / "summary.json").read_text())
    assert (
        summary["state_hash"] in page
        and "truncation: force-shift" in page
        and "diffusion_B" in page
    )
    assert "Left out" not in page

    lockstep("report", "nve", "-o", "deck.html", env={"PATH": ""}, run__0__name="<b>")
    page = (lockstep.folder / "deck.html").read_text()
    assert page.count("Left out") == 3 and page.count("<img") == 1 and "&lt;b&gt;" in page


def test_bench_draws_speed_against_size(lockstep):
    words = ("bench", "lj-864", "--backend", "cpu", "--sizes", "500,2e3", "--seconds", 0.01)
    assert lockstep.json(*words, "--plot")["plot"] == "bench.png"
    assert (
        hues(np.array(Image.open(lockstep.folder / "bench.png").convert("RGB")).astype(int))[
            0
        ].sum()
        > 1000
    )
    assert "Timing" not in lockstep(*words, "--plot", "x.jpg", status=2).stderr
