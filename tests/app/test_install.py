"""`cmake --install`. scripts/check-install tries the packages."""

import subprocess
from pathlib import Path

from conftest import PROGRAM, ROOT


def output_of(*line):
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_an_installed_tree_can_move_and_serves_the_command_and_the_library(lockstep, monkeypatch):
    monkeypatch.chdir(lockstep.folder)
    output_of("cmake", "--install", Path(PROGRAM).parents[1], "--prefix", "first")
    prefix = Path("first").rename(lockstep.folder / "second")
    program = prefix / "bin/lockstep"
    assert str(ROOT) not in output_of("readelf", "-d", program, *prefix.rglob("*.so"))
    output_of(program, "init", "lj-transport")
    printed = output_of(program, "run", "lj-transport.yaml", "--stop-at", "200")
    output_of(program, "analyze", "rdf", "lj-transport.out")

    example = prefix / "share/doc/lockstep/examples/library"
    output_of("cmake", "-S", example, "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", "example")
    assert output_of("example/melt", "lj-transport.yaml").split()[-1] == printed.split()[-1]
    refused = subprocess.run(["example/melt", "none.yaml"], capture_output=True, text=True)
    assert refused.stderr == lockstep("check", "none.yaml", status=2).stderr


def test_the_program_needs_no_library_of_a_gpu_or_of_mpi():
    needed = output_of("readelf", "-d", PROGRAM).lower()
    assert not any(name in needed for name in ("libcuda", "nvrtc", "libopencl", "libmpi", "vtk"))
