"""The window, driven with xdotool on an Xvfb of its own."""

import os
import re
import shlex
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from peptide import toy_run  # noqa: F401
from PIL import Image, ImageGrab

WIDTH, HEIGHT = 640, 480


@pytest.fixture(scope="module")
def display():
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "900x700x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def eventually(condition):
    deadline = time.monotonic() + 45
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def mean_difference(*paths):
    one, other = (np.array(Image.open(path).convert("RGB").reduce(8)).astype(int) for path in paths)
    assert one.shape == (HEIGHT // 8, WIDTH // 8, 3)
    return np.abs(one - other).mean()


class Window:
    def __init__(self, display, log):
        self.display, self.log = display, log

    def do(self, *words):
        env = {**os.environ, "DISPLAY": self.display}
        return subprocess.run(
            ["xdotool", *map(str, words)], env=env, capture_output=True, text=True
        ).stdout

    def wait_for(self, pattern):
        eventually(
            lambda: re.search(pattern, self.do("search", "--name", "Lockstep:", "getwindowname"))
        )

    def click(self, x, y, button=1):
        self.do("mousemove", x, y, "click", button)

    def pixels(self):
        return np.array(ImageGrab.grab(xdisplay=self.display).convert("RGB")).astype(int)

    def changes(self, *words):
        before = self.pixels()
        self.do(*words)
        eventually(lambda: (np.abs(self.pixels() - before).sum(axis=2) > 60).sum() > 3000)


@contextmanager
def viewing(lockstep, display, *words):
    log = lockstep.folder / "view.log"
    command = lockstep.command("view", *words, "--size", f"{WIDTH}x{HEIGHT}")
    env = {**os.environ, "DISPLAY": display}
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=lockstep.folder, env=env, stdout=output) as viewer,
    ):
        try:
            window = Window(display, log)
            yield window
            window.do("mousemove", 300, 200, "key", "q")
            assert viewer.wait(60) == 0
        finally:
            viewer.kill()


def test_keys_buttons_and_the_slider_move_through_time(lockstep, display, mixture):
    with viewing(lockstep, display, mixture.folder) as window:
        window.wait_for("frame 0 of 30 - species")
        window.do("mousemove", 300, 200, "key", "Right", "Right", "Right", "Left")
        window.wait_for("frame 2 of")
        window.do("key", "End")
        window.wait_for("frame 30 of")
        window.click(20, HEIGHT - 22)
        window.wait_for("frame 29 of")
        window.do(
            "mousemove", 140, HEIGHT - 22, "mousedown", 1, "mousemove", 265, 300, "mouseup", 1
        )
        window.wait_for("frame 15 of")
        window.do("key", "space")
        window.wait_for(r"frame \d of")
        window.click(60, HEIGHT - 22)
        for color in ("speed", "energy", "displacement", "structure", "centrosymmetry"):
            window.do("key", "c")
            window.wait_for(color)


def test_picking_clipping_turning_help_and_a_screenshot_that_render_repeats(
    lockstep, display, mixture
):
    with viewing(lockstep, display, mixture.folder, "--camera", "z") as window:
        window.wait_for("frame 0")
        for words, highest in [
            ((), np.inf),
            (("key", "z"), np.median(mixture.position[0, :, 2]) + 0.5),
        ]:
            window.do("mousemove", 290, 218, *words)
            earlier = window.log.read_text()
            window.click(290, 218)
            line = eventually(lambda earlier=earlier: window.log.read_text()[len(earlier) :])
            number, name, *position = re.match(
                r"atom (\d+) \((\w)\); position \(σ\) +(\S+) +(\S+) +(\S+);", line
            ).groups()
            assert name == mixture.names[int(number) - 1]
            np.testing.assert_allclose(
                np.array(position, float), mixture.position[0, int(number) - 1], atol=1e-3
            )
            assert float(position[2]) < highest
        window.changes("mousemove", 300, 200, "mousedown", 1, "mousemove", 380, 120, "mouseup", 1)
        window.changes("click", "--repeat", 3, 4)
        window.changes("key", "h")
        window.do("key", "Right", "c", "s")
        words = eventually(
            lambda: re.search(r"Saved mixture-1.png. For render: (.*)\n", window.log.read_text())
        )[1].split()
        window.changes("search", "--name", "Lockstep:", "windowsize", 800, 600)
    lockstep(
        "render", mixture.folder, *words, "--size", f"{WIDTH}x{HEIGHT}", "--output", "again.png"
    )
    assert mean_difference(lockstep.folder / "mixture-1.png", lockstep.folder / "again.png") < 3


def test_follow_shows_a_run_as_it_starts_grows_and_is_replaced(lockstep, display):
    settings = {"output__trajectory": "{every: 50}"}
    with viewing(lockstep, display, "nve.out", "--follow") as window:
        lockstep("run", "nve", "--backend", "cpu", "--stop-at", 100, **settings)
        window.wait_for("frame 2 of 2")
        lockstep("run", "nve", "--backend", "cpu", "--resume", **settings)
        window.wait_for("frame 6 of 6")
        lockstep(
            "run",
            "mixture",
            "--backend",
            "cpu",
            "--overwrite",
            "-o",
            "nve.out",
            output__trajectory="{every: 100}",
        )
        window.wait_for("frame 3 of 3")


def test_a_ribbon_changes_colour_and_render_repeats_its_close_up(lockstep, display, toy):
    options = ("--style", "ribbon", "--focus", "chainID A", "--sticks", "resname SER")
    with viewing(lockstep, display, toy, *options) as window:
        window.wait_for("chain")
        window.changes("mousemove", 300, 200, "key", "c")
        window.wait_for("residue")
        window.do("key", "s")
        saved = eventually(lambda: re.search(r"For render: (.*)\n", window.log.read_text()))
    size = ("--size", f"{WIDTH}x{HEIGHT}")
    lockstep("render", toy, *shlex.split(saved[1]), *size, "--output", "again.png")
    assert mean_difference(lockstep.folder / "toy-1.png", lockstep.folder / "again.png") < 3
