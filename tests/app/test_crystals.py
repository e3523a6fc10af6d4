"""Crystal structures, point defects and stresses, against ASE, brute force and planted defects."""

import csv

import ase.io
import h5md
import numpy as np
import pytest
from ase.build import bulk
from ase.neighborlist import neighbor_list
from PIL import Image
from scipy.spatial.transform import Rotation
from test_export import polydata
from test_pictures import hues, render
from vtkmodules.util.numpy_support import vtk_to_numpy

SHEAR = np.array([[1, 0, 0], [0.02, 1, 0], [-0.01, 0.015, 1]])


def write(lockstep, frames, name="a.h5", **more):
    """Writes ASE's atoms as a trajectory, and returns the words that open it."""
    (lockstep.folder / name).unlink(missing_ok=True)
    edges = [frame.cell[:] for frame in frames] if frames[0].pbc.all() else None
    h5md.write(lockstep.folder / name, [frame.positions for frame in frames], edges, **more)
    return name, "--units", "metal"


def fields(lockstep, names, *words):
    lockstep("export", *words, "--fields", names, "--output", "a.xyz")
    return ase.io.read(lockstep.folder / "a.xyz").arrays


def heated(atoms, seed, spread):
    hot = atoms.copy()
    hot.positions += np.random.default_rng(seed).normal(0, spread, (len(hot), 3))
    hot.wrap()
    return hot


def defects_listed(lockstep, *words):
    found, _ = lockstep.analyze("defects", *words, "--list", "list.csv")
    with (lockstep.folder / "list.csv").open() as file:
        return found, list(csv.DictReader(file))


def assert_vacancies_at(rows, places, cell, tolerance):
    found = [[float(row[axis]) for axis in "xyz"] for row in rows if row["defect"] == "vacancy"]
    _, distances = ase.geometry.get_distances(places, found, cell, pbc=cell.rank == 3)
    assert distances.shape == (len(places), len(places))
    assert distances.min(axis=1).max() < tolerance


@pytest.mark.parametrize(
    ("element", "repeats", "neighbors"),
    [("Cu", (6, 5, 4), 12), ("W", (5, 6, 7), 8), ("Cu", (1, 2, 9), 12)],
)
def test_centrosymmetry_is_that_of_a_plain_sum_in_any_box(lockstep, element, repeats, neighbors):
    atoms = heated(bulk(element).repeat(repeats), 1, 0.06)
    del atoms[3]
    centres, vectors = neighbor_list("iD", atoms, 6.0)
    expected = []
    for atom in range(len(atoms)):
        near = np.array(sorted(vectors[centres == atom], key=np.linalg.norm)[:neighbors])
        squares = ((near[:, None] + near) ** 2).sum(axis=2)[np.triu_indices(neighbors, 1)]
        expected.append(np.sort(squares)[: neighbors // 2].sum())
    words = write(lockstep, [atoms])
    found = fields(lockstep, "centrosymmetry", *words)["centrosymmetry"]
    np.testing.assert_allclose(found, expected, rtol=1e-5)
    result, table = lockstep.analyze("centrosymmetry", *words)
    assert result["neighbors"] == neighbors
    assert result["centrosymmetry"] == pytest.approx(np.mean(expected))
    edge = table["centrosymmetry"][20:22].mean()
    assert table["fraction_above"][20] == pytest.approx(np.mean(found > edge))


@pytest.mark.parametrize(
    ("lattice", "constant", "kind", "number"),
    [("zincblende", 4.36, "cubic_diamond", 4), ("wurtzite", 3.08, "hexagonal_diamond", 5)],
)
def test_a_vacancy_in_diamond_disturbs_its_sixteen_neighbours(
    lockstep, lattice, constant, kind, number
):
    cell = bulk("SiC", lattice, a=constant)
    assert lockstep.analyze("structure", *write(lockstep, [cell]))[0][kind] == 1
    atoms = heated(cell.repeat(5), 2, 0.04)
    near = atoms.get_distances(7, range(len(atoms)), mic=True) < 3.35
    del atoms[7]
    found = fields(lockstep, "structure", *write(lockstep, [atoms]))["structure"]
    assert np.bincount(found)[[0, number]].tolist() == [16, len(atoms) - 16]
    assert np.delete(near, 7)[found == 0].all()


def test_dumps_and_vtk_files_hold_the_fields_of_the_selected_atoms(lockstep):
    words = write(lockstep, [heated(bulk("Cu").repeat(5), 3, 0.15)])
    names = ("structure", "centrosymmetry")
    whole = fields(lockstep, ",".join(names), *words)
    for file in ("a.vtp", "a.lammpstrj"):
        lockstep(
            "export", *words, "--select", "index 10:19", "--fields", ",".join(names), "-o", file
        )
    points = polydata(lockstep.folder / "a.vtp").GetPointData()
    lines = (lockstep.folder / "a.lammpstrj").read_text().splitlines()
    dump = dict(zip(lines[8].split()[2:], np.loadtxt(lines[9:]).T, strict=True))
    for name in names:
        np.testing.assert_allclose(vtk_to_numpy(points.GetArray(name)), whole[name][10:20])
        np.testing.assert_allclose(dump[name], whole[name][10:20])


def damaged(crystal, random, pairs):
    """Moves atoms to the sides of others. Returns the crystal, and the atoms that were moved."""
    atoms = crystal.copy()
    moved, hosts = random.choice(len(atoms), (2, pairs), replace=False)
    atoms.positions[moved] = atoms.positions[hosts] + 0.5
    return atoms, moved


@pytest.mark.parametrize("seed", range(3))
def test_planted_defects_are_found_in_a_box_that_strains_flips_and_drifts(lockstep, seed):
    random = np.random.default_rng(seed)
    crystal = bulk("W", cubic=True).repeat(8)
    crystal.cell[1] += 3 / 8 * crystal.cell[0]
    atoms, moved = damaged(crystal, random, 9)
    strain = 1.04 * SHEAR @ np.array([[1, 0, 0], [0.15, 1, 0], [0, 0, 1]])
    drift = random.uniform(-30, 30, 3)
    cell = crystal.cell[:] @ strain
    cell[1] -= cell[0]
    atoms.set_cell(cell)
    atoms.positions = atoms.positions @ strain + drift
    words = write(lockstep, [heated(crystal, seed, 0.05), heated(atoms, 9, 0.08)])
    found, rows = defects_listed(lockstep, *words)
    assert (found["vacancies"], found["interstitials"], found["antisites"]) == (9, 9, 0)
    assert {int(row["atom"]) - 1 for row in rows if row["atom"]} == set(moved)
    assert_vacancies_at(rows, crystal.positions[moved] @ strain + drift, atoms.cell, 0.3)
    exported = fields(lockstep, "defects,occupancy", *words)
    assert set(np.flatnonzero(exported["defects"] == 1)) == set(moved)
    assert np.count_nonzero(exported["occupancy"] == 2) == 18
    assert lockstep.analyze("defects", *words, "--frame", 0)[0]["vacancies"] == 0


def test_sites_follow_a_free_cluster_that_swells_turns_and_drifts(lockstep):
    crystal = bulk("W", cubic=True).repeat(9)
    crystal.set_cell(None)
    crystal.pbc = False
    atoms, moved = damaged(crystal, np.random.default_rng(4), 5)
    turn = 1.05 * Rotation.from_rotvec([0.3, -0.5, 0.4]).as_matrix()
    atoms.positions = atoms.positions @ turn + 40
    found, rows = defects_listed(lockstep, *write(lockstep, [crystal, heated(atoms, 5, 0.08)]))
    assert (found["vacancies"], found["interstitials"]) == (5, 5)
    assert_vacancies_at(rows, crystal.positions[moved] @ turn + 40, crystal.cell, 0.2)


def test_a_reference_may_have_other_atoms_another_box_and_another_origin(lockstep):
    crystal = bulk("SiC", "zincblende", a=4.36, cubic=True).repeat(4)
    write(lockstep, [crystal], "perfect.h5", species=crystal.numbers)
    atoms = crystal.copy()
    atoms.numbers[[10, 11]] = atoms.numbers[[11, 10]]
    del atoms[[20, 31, 40]]
    atoms.set_cell(1.02 * atoms.cell[:] @ SHEAR, scale_atoms=True)
    atoms.positions += [0.5, -0.4, 0.45]
    words = write(lockstep, [heated(atoms, 6, 0.05)], species=atoms.numbers)
    found, rows = defects_listed(lockstep, *words, "--reference", "perfect.h5")
    assert (found["vacancies"], found["interstitials"], found["antisites"]) == (3, 0, 2)
    assert sorted(row["species"] for row in rows if row["defect"] == "vacancy") == ["14", "14", "6"]
    carbon, _ = lockstep.analyze("defects", *words, "--reference", "perfect.h5", "--species", "6")
    assert (carbon["vacancies"], carbon["antisites"]) == (1, 1)


def test_defects_are_refused_without_a_crystal_to_compare_with(lockstep):
    crystal = bulk("W", cubic=True).repeat(6)
    words = write(lockstep, [crystal, heated(crystal, 7, 3)])
    assert "at step 10" in lockstep("analyze", "defects", *words, status=2).stderr
    assert lockstep.analyze("defects", *words, "--anyway")[0]["vacancies"] > 100
    words = write(lockstep, [crystal], steps=[50])
    assert "--reference" in lockstep("analyze", "defects", *words, status=2).stderr


@pytest.fixture
def wire(lockstep):
    """A strained crystal, first in bulk and then as a wire, with each atom's stress."""
    for name, shape in [("bulk", ""), ("wire", "region: {cylinder: {axis: x, radius: 13}},")]:
        periodic = "[true, false, false]" if shape else "[true, true, true]"
        (lockstep.folder / f"{name}.yaml").write_text(f"""
            units: metal
            system: {{{shape} periodic: {periodic},
              lattice: {{type: fcc, constant: 3.615, cells: [4, 8, 8], species: Cu}}}}
            forces: [{{type: eam, file: {lockstep.root}/inputs/potentials/CuNi.eam.alloy}}]
            run:
              - {{steps: 1, timestep: 1e-6, deform: {{x: {{strain: 0.02}}}}}}
            output:
              thermo: {{every: 1, columns: [pxx, pyy, pzz]}}
              trajectory: {{every: 1, fields: [stress]}}""")
        lockstep("run", f"{name}.yaml", "--backend", "cpu", "--threads", 1)
    return "wire.out"


def test_the_stress_inside_a_wire_is_that_of_the_bulk_in_gigapascals(lockstep, wire):
    row = np.genfromtxt(lockstep.folder / "bulk.out/thermo.csv", delimiter=",", names=True)[-1]
    along, across = -row["pxx"] / 1e4, -row["pyy"] / 1e4
    expected = {
        "stress_xx": along,
        "stress_yy": across,
        "pressure": row["pressure"] / 1e4,
        "von_mises": along - across,
    }
    names = ",".join([*expected, "surface"])
    solid, thin = fields(lockstep, names, "bulk.out"), fields(lockstep, names, wire)
    radius = np.linalg.norm((thin["positions"] - thin["positions"].mean(axis=0))[:, 1:], axis=1)
    for name, value in expected.items():
        np.testing.assert_allclose(solid[name], value, rtol=1e-3)
        np.testing.assert_allclose(thin[name][radius < 2], value, rtol=0.03)
    assert not solid["surface"].any()
    assert thin["surface"][radius > 12].all()
    assert not thin["surface"][radius < 9].any()
    smooth = fields(lockstep, "stress_xx", wire, "--smooth", 40, "--atom-volume", 24)["stress_xx"]
    assert smooth.std() < 0.25 * thin["stress_xx"].std()

    words = ("--size", "200x200", "--bare", "--color")
    assert hues(render(lockstep, "bulk.out", *words, "stress_xx"))[1].mean() > 0.1
    assert hues(render(lockstep, "bulk.out", *words, "pressure"))[0].mean() > 0.1
    assert (
        render(lockstep, wire, *words, "structure", "--hide", "fcc,surface", "--no-box").min()
        == 255
    )


def test_a_picture_draws_a_vacancy_where_its_atom_was(lockstep):
    crystal = bulk("W", cubic=True).repeat(5)
    atoms = crystal.copy()
    atoms.positions[63] = atoms.positions[75] + 0.5
    words = (*write(lockstep, [crystal, atoms]), "--size", "300x300", "--bare", "--no-box")

    def middle(mask):
        return np.mean(np.nonzero(mask), axis=1)

    vacancy, interstitial, _ = hues(render(lockstep, *words, "--color", "defects"))
    # The one atom that has moved is blue, as its species is.
    moved = hues(render(lockstep, *words, "--show", "displacement>1"))[0]
    np.testing.assert_allclose(middle(interstitial), middle(moved), atol=1)
    write(lockstep, [atoms, crystal])
    before = hues(render(lockstep, *words, "--hide", "displacement <= 1"))[0]
    np.testing.assert_allclose(middle(vacancy), middle(before), atol=1)
    lockstep("render", *words, "--color", "defects", "--output", "movie.gif")
    assert Image.open(lockstep.folder / "movie.gif").n_frames == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("render", "--hide", "fc"), "class of atoms (other, fcc"),
        (("render", "--show", "energy<<3"), "cannot read 'energy<<3'"),
        (("render", "--show", "structure=1"), "cannot read"),
        (("render", "--color", "von_mises"), "output.trajectory.fields"),
        (("render", "--reference-frame", 0), "requires --fit"),
        (("export", "--fields", "structure", "--output", "a.dcd"), "no room for --fields"),
        (("export", "--fields", "centrosymmetry", "--neighbors", 7), "even number"),
    ],
)
def test_a_property_that_cannot_be_had_is_refused_with_the_cause(lockstep, words, message):
    assert message in lockstep(words[0], "nve", *words[1:], status=2).stderr
