"""These tests use the built program as a user would, and read its output with other programs."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LOCKSTEP", str(ROOT / "build/bin/lockstep"))


class Lockstep:
    def __init__(self, folder):
        self.folder = folder
        self.root = ROOT

    def command(self, *words, **settings):
        """A word that names a test deck becomes its path. In a setting's name, __ is a dot."""
        decks = ROOT / "tests/decks"
        line = [decks / f"{w}.yaml" if (decks / f"{w}.yaml").exists() else w for w in words]
        for key, value in settings.items():
            line += ["--set", f"{key.replace('__', '.')}={value}"]
        return [PROGRAM, *map(str, line)]

    def __call__(self, *words, status=0, env=None, **settings):
        done = subprocess.run(
            self.command(*words, **settings),
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words, **settings):
        return json.loads(self(*words, "--json", **settings).stdout)


@pytest.fixture
def lockstep(tmp_path):
    return Lockstep(tmp_path)


@pytest.fixture(scope="session")
def mock(tmp_path_factory):
    """Compiles a file of mocks/ to a shared library of some name, in a folder of its own."""

    def build(source, name, *flags):
        library = tmp_path_factory.mktemp(source) / name
        path = ROOT / f"tests/app/mocks/{source}.cpp"
        subprocess.run(["g++", "-shared", "-fPIC", path, "-o", library, *flags], check=True)
        return library

    return build
