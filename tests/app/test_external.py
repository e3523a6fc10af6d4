"""Forces from an ASE calculator, in Python and over i-PI's protocol."""

import contextlib
import json
import signal
import socket
import stat
import subprocess
import time
import uuid
from pathlib import Path

import ase.io
import lockstep as engine
import numpy as np
import pytest
import yaml
from ase.build import bulk
from ase.calculators.calculator import Calculator, all_changes
from ase.calculators.emt import EMT
from ase.calculators.socketio import SocketClient
from conftest import ROOT
from lockstep.ase import Lockstep

pytestmark = pytest.mark.filterwarnings("ignore:.*(outside the promise|not converged)")

NEP = {"type": "nep", "file": str(ROOT / "inputs/potentials/Si.nep")}
PRESSURE = {"type": "c-rescale", "pressure": "2 GPa", "tau": 0.5, "modulus": "100 GPa"}
BATH = {"type": "bussi", "temperature": 900, "tau": 0.1}
STAGE = {"steps": 40, "timestep": "1 fs", "thermostat": BATH, "barostat": PRESSURE}


class Counted(Calculator):
    """Native NEP as an outside model, which may misbehave at one call."""

    implemented_properties = ["energy", "forces", "stress"]

    def __init__(self, at=None, misbehave=None):
        super().__init__()
        self.inner = Lockstep(NEP, backend="cpu", threads=1)
        self.calls, self.at, self.misbehave = 0, at, misbehave

    def calculate(self, atoms=None, properties=("energy",), system_changes=all_changes):
        super().calculate(atoms, properties, system_changes)
        self.calls += 1
        self.results = {n: self.inner.get_property(n, atoms) for n in self.implemented_properties}
        # As CHGNet does, it leaves this out of its properties.
        self.results["free_energy"] = self.results["energy"]
        if self.calls == self.at:
            self.misbehave(self.results)


def spoil(results):
    results["forces"][3, 1] = np.nan


def die(_):
    raise ZeroDivisionError("the model is broken")


@pytest.fixture
def silicon(tmp_path):
    """In a tilted cell that is turned, so that a transposed matrix would show."""
    atoms = bulk("Si") * (3, 3, 4)
    atoms.rattle(0.1, seed=1)
    atoms.rotate(25, (1, 2, 3), rotate_cell=True)
    ase.io.write(tmp_path / "si.xyz", atoms)
    return ase.io.read(tmp_path / "si.xyz")


def deck_of(folder, forces, run=(STAGE,), **more):
    system = {"file": str(folder / "si.xyz"), "velocities": {"temperature": 900}}
    output = {"thermo": {"every": 5}, "trajectory": {"every": 10, "fields": ["force"]}}
    return {
        "units": "metal",
        "system": system,
        "forces": forces,
        "run": list(run),
        "output": output,
    } | more


def external(calculator):
    return {"type": "external", "calculator": calculator}


def expect_same_state(found, expected):
    for name in ("potential", "pressure", "pxy", "pyz", "volume", "temperature"):
        assert found[name] == pytest.approx(expected[name], rel=1e-3, abs=1), name
    assert found["potential"] == pytest.approx(expected["potential"], abs=2e-3)


@pytest.mark.parametrize("backend", ["cpu", "opencl"])
def test_a_calculator_gives_the_native_run_and_is_asked_once_a_step(tmp_path, silicon, backend):
    native = engine.Simulation(deck_of(tmp_path, [NEP]), "cpu")
    native.run()
    model = Counted()
    deck = deck_of(tmp_path, [external(model)])
    with engine.Simulation(deck, backend, output=tmp_path / "out") as simulation:
        before = model.calls
        simulation.run()
        expect_same_state(simulation.thermo(), native.thermo())
        assert simulation.positions == pytest.approx(native.positions, abs=1e-4)
    assert before <= 2 and model.calls - before == 40
    assert json.loads((tmp_path / "out/summary.json").read_text())["outside_promise"]
    assert "outside Lockstep's promise" in (tmp_path / "out/deck.yaml").read_text()


def test_it_adds_to_a_native_entry_whose_list_is_replayed(tmp_path, silicon):
    pairs = {"type": "zbl", "switch_from": 2, "cutoff": 2.6}
    run = [{"minimize": {"max_steps": 10}}, STAGE | {"steps": 100}]
    thin = {"skin": 0.02}
    native = engine.Simulation(deck_of(tmp_path, [NEP, pairs], run), "cpu")
    model = Counted()
    simulation = engine.Simulation(
        deck_of(tmp_path, [external(model), pairs], run, performance=thin), "cpu"
    )
    native.run()
    simulation.run()
    expect_same_state(simulation.thermo(), native.thermo())
    assert model.calls <= 100 + 10 + 3


@pytest.mark.parametrize("periodic", [(True, True, True), (True, False, True), (False,) * 3])
def test_a_small_cell_in_real_units_has_the_calculators_numbers(tmp_path, periodic):
    atoms = bulk("Cu") * (1, 2, 1)
    atoms.rattle(0.1, seed=2)
    atoms.pbc = periodic
    ase.io.write(tmp_path / "cu.xyz", atoms)
    atoms.calc = EMT()
    deck = {"units": "real", "system": {"file": tmp_path / "cu.xyz"}, "forces": [external(EMT())]}
    simulation = engine.Simulation(deck, "cpu")
    virial = -np.trace(atoms.get_stress(voigt=False)) * atoms.get_volume()
    assert simulation.thermo()["potential"] == pytest.approx(
        23.060548 * atoms.get_potential_energy(), abs=1e-4
    )
    assert simulation.thermo()["virial"] == pytest.approx(23.060548 * virial, abs=1e-3)
    assert simulation.forces == pytest.approx(23.060548 * atoms.get_forces(), abs=1e-4)


@pytest.mark.parametrize(
    ("misbehave", "words"), [(spoil, "on atom 4"), (die, "the model is broken")]
)
def test_a_failing_calculator_leaves_a_run_that_resumes(tmp_path, silicon, misbehave, words):
    whole = engine.Simulation(deck_of(tmp_path, [external(Counted())]), "cpu")
    whole.run()
    deck = deck_of(tmp_path, [external(Counted(25, misbehave))])
    with engine.Simulation(deck, "cpu", output=tmp_path / "out") as simulation:
        with pytest.raises(engine.InstabilityError, match=words) as raised:
            simulation.run()
        assert f"step {simulation.current_step + 1}:" in str(raised.value)
        assert isinstance(raised.value.__cause__, ZeroDivisionError) == (misbehave is die)
    deck = deck_of(tmp_path, [external(Counted())])
    with engine.Simulation(deck, "cpu", output=tmp_path / "out", resume=True) as simulation:
        assert simulation.current_step > 20
        simulation.run()
        assert simulation.state_hash == whole.state_hash


class Server:
    def __init__(self, lockstep):
        self.lockstep = lockstep
        self.name = f"lockstep-test-{uuid.uuid4().hex}"
        self.path = Path(f"/tmp/ipi_{self.name}")
        self.entry = {"type": "external", "socket": self.name}
        (lockstep.folder / "si.yaml").write_text(yaml.dump(deck_of(lockstep.folder, [self.entry])))

    def start(self, *words, **settings):
        line = self.lockstep.command(
            "run", "si.yaml", "--backend", "cpu", "--json", *words, **settings
        )
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            line, cwd=self.lockstep.folder, stdout=pipe, stderr=pipe, text=True
        )
        assert any("Waiting for a client" in line for line in self.process.stderr)

    def serve(self, atoms, model, use_stress=True):
        atoms = atoms.copy()
        atoms.calc = model
        SocketClient(unixsocket=self.name).run(atoms, use_stress=use_stress)

    def end(self, status):
        """Returns the summary."""
        summary = json.loads(self.process.communicate(timeout=60)[0])
        assert self.process.returncode == status, summary
        assert not self.path.exists()
        return summary


@pytest.fixture
def server(lockstep, silicon):
    started = Server(lockstep)
    yield started
    started.path.unlink(missing_ok=True)


def last_row(folder):
    rows = np.genfromtxt(folder / "thermo.csv", delimiter=",", names=True)
    return {name: rows[name][-1] for name in rows.dtype.names}


def test_a_client_gives_the_native_run_on_a_private_socket(lockstep, server, silicon):
    columns = {"output__thermo__columns": "[pxy, pyz]"}
    with socket.socket(socket.AF_UNIX) as abandoned:
        abandoned.bind(str(server.path))
    server.start(**columns)
    assert stat.S_IMODE(server.path.stat().st_mode) == 0o600
    assert "another run" in lockstep("run", "si.yaml", "-o", "second", status=4).stderr
    model = Counted()
    server.serve(silicon, model)
    assert server.end(0)["outside_promise"]
    assert model.calls <= 42
    lockstep("run", "si.yaml", "-o", "native", forces=json.dumps([NEP]), **columns)
    expect_same_state(last_row(lockstep.folder / "si.out"), last_row(lockstep.folder / "native"))


@pytest.mark.parametrize(
    ("misbehave", "words"),
    [(spoil, "no finite number"), (die, "has gone"), (lambda _: time.sleep(4), "no answer")],
)
def test_a_failing_client_leaves_a_run_that_resumes(server, silicon, misbehave, words):
    server.start(forces__0__timeout=3)
    try:
        server.serve(silicon, Counted(25, misbehave))
    except (ZeroDivisionError, OSError):
        assert misbehave is not spoil
    summary = server.end(3)
    assert words in summary["error"] and "checkpoint" in summary["error"] and summary["step"] > 20
    server.start("--resume")
    server.serve(silicon, Counted())
    assert server.end(0)["step"] == 40


def test_a_client_without_a_virial_needs_a_deck_that_says_so(lockstep, server, silicon):
    server.start()
    server.serve(silicon, Counted(), use_stress=False)
    assert "use_stress=True" in server.end(3)["error"]
    refused = lockstep("check", "si.yaml", status=2, forces__0__virial="false")
    assert "holds a pressure" in refused.stderr
    server.start("--overwrite", forces__0__virial="false", run="[{steps: 3, timestep: 1 fs}]")
    server.serve(silicon, Counted(), use_stress=False)
    assert server.end(0)["step"] == 3


def test_a_signal_stops_a_run_whose_client_stalls(server, silicon):
    def stall(_):
        server.process.send_signal(signal.SIGTERM)
        server.process.wait(timeout=60)

    server.start()
    with contextlib.suppress(OSError):
        server.serve(silicon, Counted(25, stall))
    summary = server.end(0)
    assert summary["status"] == "stopped" and summary["step"] > 20


def test_a_client_that_dies_in_a_minimisation_ends_the_run_at_once(server, silicon):
    server.start(run="[{minimize: {max_steps: 50}}]")
    with pytest.raises(ZeroDivisionError):
        server.serve(silicon, Counted(15, die))
    summary = server.end(3)
    assert "has gone" in summary["error"] and "checkpoint" in summary["error"]


def test_the_wait_for_a_client_ends_at_a_signal(server):
    server.start()
    server.process.send_signal(signal.SIGTERM)
    assert "told to stop" in server.end(3)["error"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"replicas": 2}, "one run at a time"),
        ({"output__trajectory__fields": "[energy]"}, "for each atom"),
        ({"forces__0__calculator": "MACE"}, "either"),
        ({"forces": "[{type: external, calculator: MACE}]"}, "only a program can give"),
        ({"forces__0__socket": "x" * 200}, "at most 107 bytes"),
    ],
)
def test_what_an_external_model_cannot_do_is_refused(lockstep, server, settings, words):
    assert words in lockstep("run", "si.yaml", status=2, **settings).stderr
