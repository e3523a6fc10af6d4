"""OpenMM's System and State, as files and as Python's objects, and PDBx."""

import functools
import re

import lockstep as api
import numpy as np
import openmm
import pytest
from conftest import ROOT
from openmm import Vec3, app, unit
from openmm_oracle import assert_like_openmm, context_of, write_deck

CHARMM = ROOT / "tests/data/charmm"
FILES = {"file": "state.xml", "topology": "system.xml"}
CPU = ("--backend", "cpu")
RUN = [{"steps": 10, "timestep": "1 fs"}]
pytestmark = pytest.mark.filterwarnings("ignore::lockstep.LockstepWarning")


def write_files(lockstep, system, positions, entry=None, **keys):
    context = context_of(system, positions)
    state = context.getState(getPositions=True, getVelocities=True, getParameters=True)
    for name, value in (("system.xml", system), ("state.xml", state)):
        (lockstep.folder / name).write_text(openmm.XmlSerializer.serialize(value))
    return write_deck(lockstep, FILES, entry, **keys), context


@functools.cache
def brine(water):
    field = app.ForceField(f"amber14/{water}.xml")
    model = app.Modeller(app.Topology(), [])
    salt = 0.5 * unit.molar
    model.addSolvent(field, model=water, boxSize=Vec3(1.7, 1.7, 1.7), ionicStrength=salt)
    return field, model


def brine_system(water="tip3p", **options):
    field, model = brine(water)
    usual = {"nonbondedMethod": app.PME, "nonbondedCutoff": 0.8, "ewaldErrorTolerance": 1e-6}
    return field.createSystem(model.topology, **{**usual, **options}), model


def chain(*forces):
    """Four particles with no other force between them."""
    system = openmm.System()
    for _ in range(4):
        system.addParticle(12)
    for force in forces:
        system.addForce(force)
    return system, [Vec3(0, 0.15, 0.02), Vec3(0, 0, 0), Vec3(0.3, 0, 0), Vec3(0.35, 0.1, 0.25)]


def custom(kind, energy, **parameters):
    force = getattr(openmm, f"Custom{kind}Force")(energy)
    for name in parameters:
        getattr(force, f"addPer{kind}Parameter")(name)
    atoms = {"Bond": (0, 3), "Angle": (0, 1, 2), "Torsion": (0, 1, 2, 3)}[kind]
    getattr(force, f"add{kind}")(*atoms, list(parameters.values()))
    return force


def custom_pairs(energy):
    force = openmm.CustomNonbondedForce(energy)
    force.addGlobalParameter("scale", 0.7)
    force.addPerParticleParameter("s")
    for value in (0.1, 0.12, 0.1, 0.2):
        force.addParticle([value])
    return force


@pytest.mark.parametrize(
    ("water", "options"),
    [
        ("tip3p", {"rigidWater": False}),
        ("tip4pew", {"switchDistance": 0.6 * unit.nanometer, "useDispersionCorrection": False}),
        ("tip3p", {"nonbondedMethod": app.NoCutoff}),
    ],
)
def test_the_settings_of_a_system_are_the_files(lockstep, water, options):
    system, model = brine_system(water, **options)
    deck, context = write_files(lockstep, system, model.positions)
    # OpenMM counts the pairs of its tail in another way, which matters in a small system.
    assert_like_openmm(lockstep, deck, context, slack=0.1, force_error=3e-5, backend="cpu")


def test_the_tail_puts_back_what_the_switch_takes_away(lockstep):
    system, model = brine_system(switchDistance=0.6 * unit.nanometer)
    deck, context = write_files(lockstep, system, model.positions)
    found = assert_like_openmm(lockstep, deck, context, slack=0.12, force_error=3e-5)
    plain = lockstep.json("energy", deck, *CPU, forces__0__truncation="none")
    assert found["terms"]["tail"] < plain["terms"]["tail"] - 3


def test_a_system_from_a_psf_has_the_terms_of_that_psf(lockstep):
    files = [CHARMM / "peptide.prm", CHARMM / "solvent.str"]
    psf = app.CharmmPsfFile(str(CHARMM / "peptide.psf"))
    parameters = app.CharmmParameterSet(*map(str, files))
    system = psf.createSystem(parameters, constraints=app.HBonds, flexibleConstraints=False)
    positions = app.CharmmCrdFile(str(CHARMM / "peptide.crd")).positions
    deck, context = write_files(lockstep, system, positions)
    found = assert_like_openmm(lockstep, deck, context)["terms"]
    own = {"file": CHARMM / "peptide.crd", "topology": CHARMM / "peptide.psf", "parameters": files}
    write_deck(lockstep, own, {"cutoff": "none"}, constraints="h-bonds")
    wanted = lockstep.json("energy", deck, "--backend", "reference")["terms"]
    for term in ("bond", "angle", "dihedral", "improper", "cmap", "lj", "lj14"):
        assert found[term] == pytest.approx(wanted[term], abs=1e-4)


def ryckaert_bellemans():
    force = openmm.RBTorsionForce()
    force.addTorsion(0, 1, 2, 3, 1, 2, -3, 4, 5, -6)
    return force


@pytest.mark.parametrize(
    "force",
    [
        custom("Torsion", "k*min(d, 2*pi-d)^2; d=abs(theta-t); pi=3.141593", k=50, t=3.1415926),
        custom("Torsion", "0.5 * r * (theta - t) * (theta - t)", t=0.6, r=80),
        custom(
            "Torsion", "k*(d-floor(d/(2*p)+0.5)*2*p)^2; d=theta-t; p=3.14159265359", k=9, t=-2.9
        ),
        custom("Angle", "k*(theta-t)^2", k=100, t=1.9),
        custom("Bond", "2e0*e*(x^2-x); x=(s/r)^6", s=0.3, e=0.5),
        custom("Bond", "-C/r^6+A/r^12", C=1e-3, A=1e-6),
        custom("Bond", "k/2*(r-d)^2", k=1000, d=0.4),
        custom_pairs("4*scale*((m/r)^12-(m/r)^6); m=sqrt(s1*s2)"),
        ryckaert_bellemans(),
    ],
)
def test_a_force_is_known_by_its_meaning(lockstep, force):
    assert_like_openmm(lockstep, *write_files(lockstep, *chain(force)))


@pytest.mark.parametrize(
    "site",
    [
        openmm.TwoParticleAverageSite(0, 1, 0.3, 0.7),
        openmm.OutOfPlaneSite(1, 0, 2, -0.3, -0.2, 4),
        openmm.LocalCoordinatesSite([0, 1, 2], [0, 1, 0], [0, 1, -1], [1, 0, -1], (0.04, 0.05, 0)),
        openmm.LocalCoordinatesSite([0, 1, 2], [1, 0, 0], [-1, 0.3, 0.7], [0, -1, 1], (0.1, 0, 0)),
    ],
)
def test_a_site_is_where_openmm_puts_it(lockstep, site):
    system, positions = chain(custom("Bond", "k*(r-d)^2", k=1000, d=0.4))
    system.getForce(0).addBond(3, system.addParticle(0), [700, 0.1])
    system.setVirtualSite(4, site)
    assert_like_openmm(lockstep, *write_files(lockstep, system, [*positions, Vec3(0, 0, 0)]))


@pytest.mark.parametrize(
    ("force", "message"),
    [
        (openmm.CustomExternalForce("x^2"), "CustomExternalForce is not implemented.*restrain"),
        (custom("Bond", "k*step(r-1)*(r-1)^2", k=1), r"CustomBondForce with the energy 'k\*step"),
        (custom("Torsion", "k*(theta-t)^2", k=1, t=3.14), "CustomTorsionForce.*does not jump"),
        (custom("Torsion", "k*cos(theta)", k=1), "CustomTorsionForce"),
        (custom("Angle", "k*acos(theta/4)", k=1), "CustomAngleForce.*usual operators"),
        (custom_pairs("s1*s2/(0.001*scale+r^6)^2"), "CustomNonbondedForce.*powers 12, 6 and 4"),
        (custom_pairs("s1/r^12"), "both orders of a pair"),
    ],
)
def test_any_other_force_is_refused_by_name(lockstep, force, message):
    deck, _ = write_files(lockstep, *chain(force))
    assert re.search(rf"system.xml:\d+:.*{message}", lockstep("check", deck, status=2).stderr)


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "message"),
    [
        ("system.xml", 'method="4"', 'method="5"', "LJPME"),
        ("system.xml", 'method="4"', 'method="2"', "reaction field"),
        ("system.xml", r'mass="[^"]*"', 'mass="0"', "'freeze'"),
        ("system.xml", r'<Exception (.*?)p2="1"', r'<Exception \1p2="9999"', "p2 is 9999"),
        ("system.xml", r"</Forces>\s*</System>", "", "cut short"),
        ("system.xml", 'type="System"', 'type="State"', "must be OpenMM's System"),
        ("state.xml", r'<Position x="[^"]*"', '<Position x="nan"', "must be a number"),
        ("state.xml", r"<Velocity .*", "", "the positions are"),
    ],
)
def test_a_fault_is_refused_with_its_file_and_line(lockstep, name, pattern, replacement, message):
    system, model = brine_system()
    deck, _ = write_files(lockstep, system, model.positions)
    path = lockstep.folder / name
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=1))
    assert re.search(rf"{name}:\d+:.*{message}", lockstep("check", deck, status=2).stderr)


def test_a_state_cannot_change_a_global_parameter(lockstep):
    deck, _ = write_files(lockstep, *chain(custom_pairs("scale*s1*s2/r^12")))
    path = lockstep.folder / "state.xml"
    path.write_text(path.read_text().replace('scale=".7"', 'scale=".5"'))
    assert "not the System's default" in lockstep("check", deck, status=2).stderr


def test_a_run_records_the_settings_warns_of_a_barostat_and_resumes(lockstep):
    system, model = brine_system(switchDistance=0.6 * unit.nanometer, ewaldErrorTolerance=1e-3)
    system.addForce(openmm.MonteCarloBarostat(1, 300))
    deck, _ = write_files(lockstep, system, model.positions, run=RUN)
    whole = lockstep.json("run", deck, *CPU, "--output", "whole")
    assert "MonteCarloBarostat is not used" in lockstep("run", deck, *CPU, "--stop-at", 4).stderr
    assert "potential-switch" in (lockstep.folder / "deck.out/deck.yaml").read_text()
    assert lockstep.json("run", deck, *CPU, "--resume")["state_hash"] == whole["state_hash"]


def pdbx_of(lockstep):
    system, model = brine_system(ewaldErrorTolerance=1e-3)
    deck, _ = write_files(lockstep, system, model.positions, run=RUN)
    path = lockstep.folder / "brine.cif"
    with path.open("w") as file:
        app.PDBxFile.writeHeader(model.topology, file)
        app.PDBxFile.writeModel(model.topology, model.positions, file, 1)
        app.PDBxFile.writeModel(model.topology, 1.01 * model.positions, file, 2)
    return deck, path


def test_pdbx_has_frames_and_gives_a_system_its_names(lockstep):
    deck, path = pdbx_of(lockstep)
    wanted = lockstep.json("energy", deck, *CPU)["potential"]
    first = lockstep.json("energy", deck, *CPU, system__file=path, system__frame=0)["potential"]
    assert first == pytest.approx(wanted, abs=0.1)
    assert abs(lockstep.json("energy", deck, *CPU, system__file=path)["potential"] - wanted) > 1
    lockstep("run", deck, *CPU, system__file=path, output__trajectory="{every: 10}")
    names = api.open(lockstep.folder / "deck.out").universe().atoms.names
    assert list(names[:3]) == ["O", "H1", "H2"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-30], r"brine.cif:\d+.*cut short"),
        (lambda text: text[: text.rindex("HETATM")], r"brine.cif:\d+:.*last model has other"),
        (lambda text: text.replace("_atom_site.Cartn", "_atom_site.other"), "has no atoms"),
        (lambda text: text.replace(" O   O ", " H   O "), "same order in both files"),
    ],
)
def test_a_cif_that_is_not_this_structure_is_refused(lockstep, change, message):
    deck, path = pdbx_of(lockstep)
    path.write_text(change(path.read_text()))
    assert re.search(message, lockstep("check", deck, status=2, system__file=path).stderr)


def simulation_of(system, structure, **options):
    section = {"topology": system, "file": structure}
    deck = {"units": "real", "system": section, "forces": [{"type": "topology"}], "run": RUN}
    return api.Simulation({**deck, "output": {"trajectory": {"every": 5}}}, "cpu", **options)


def test_python_takes_a_state_or_positions_with_or_without_a_topology():
    system, model = brine_system(ewaldErrorTolerance=1e-3)
    state = context_of(system, model.positions).getState(getPositions=True)
    plain = np.array(model.positions.value_in_unit(unit.nanometer))
    hashes = set()
    for structure in (state, model, model.positions, plain, (model.topology, state)):
        with simulation_of(system, structure) as simulation:
            hashes.add(simulation.state_hash)
    assert len(hashes) == 1
    with pytest.raises(api.InputError, match="three columns"):
        simulation_of(system, plain[:, :2])
    with pytest.raises(api.InputError, match="must be OpenMM's System"):
        simulation_of(model.topology, plain)


def test_the_command_resumes_a_run_of_pythons_objects(lockstep):
    system, model = brine_system(ewaldErrorTolerance=1e-3)
    with simulation_of(system, model) as whole:
        whole.run()
        wanted = whole.state_hash
    folder = lockstep.folder / "brine.out"
    with simulation_of(system, model, output=folder) as simulation:
        simulation.step(4)
    resumed = lockstep.json("run", folder / "deck.yaml", *CPU, "--resume", "--output", folder)
    assert resumed["state_hash"] == wanted
    names = [atom.name for atom in model.topology.atoms()]
    assert list(api.open(folder).universe().atoms.names) == names
