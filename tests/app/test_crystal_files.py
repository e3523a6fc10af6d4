"""CIF, POSCAR, dumps and XYZ trajectories, against ASE, MDAnalysis and LAMMPS's own files."""

import gzip
import re
from pathlib import Path

import ase.build
import ase.io
import MDAnalysis
import numpy as np
import pytest
from ase.constraints import FixAtoms
from ase.spacegroup import crystal
from structures import assert_same_crystal, built, refusal

DUMPS = Path(__file__).resolve().parents[1] / "data/dumps"
SITE = "label type_symbol fract_x fract_y fract_z occupancy"


def write_cif(lockstep, cell, symmetry, sites, columns=SITE):
    names = [f"length_{x}" for x in "abc"] + [f"angle_{x}" for x in ("alpha", "beta", "gamma")]
    lines = ["data_x", *(f"_cell_{name} {value}" for name, value in zip(names, cell, strict=True))]
    lines += [symmetry, "loop_", *(f"_atom_site_{name}" for name in columns.split()), *sites, ""]
    (lockstep.folder / "x.cif").write_text("\n".join(lines))
    return {"file": "x.cif"}


def named(name):
    return f"_symmetry_space_group_name_H-M '{name}'"


CUBE = [8, 8, 8, 90, 90, 90]
HEXAGONAL = [9, 9, 14, 90, 90, 120]


@pytest.mark.parametrize(
    ("number", "setting", "cell", "symmetry"),
    [
        (2, 1, [7, 8, 9, 80, 100, 110], named("P -1")),
        (14, 1, [7, 8, 9, 90, 105, 90], named("P2_1/c")),
        (62, 1, [7, 8, 9, 90, 90, 90], "_space_group_IT_number 62"),
        (136, 1, [9, 9, 7, 90, 90, 90], "_space_group_name_Hall '-P 4n 2n'"),
        (152, 1, HEXAGONAL, named("P 31 2 1")),
        (167, 1, HEXAGONAL, named("R -3 c")),
        (167, 2, [9, 9, 9, 55, 55, 55], named("R -3 c")),
        (227, 1, [24, 24, 24, 90, 90, 90], named("F d -3 m S")),
        (227, 2, [24, 24, 24, 90, 90, 90], named("F d -3 m :2")),
        (194, 1, HEXAGONAL, None),
    ],
)
def test_a_cif_is_filled_as_ase_fills_it(lockstep, number, setting, cell, symmetry):
    basis = [(0.08, 0.29, 0.37), (0, 0, 0)]
    wanted = crystal(["O", "Fe"], basis, spacegroup=number, setting=setting, cellpar=cell)
    if symmetry is None:
        symmetry = "loop_\n_space_group_symop_operation_xyz"
        for rotation, shift in wanted.info["spacegroup"].get_symop():
            rows = [
                "".join(f"{'-' if n < 0 else '+'}{x}" for n, x in zip(row, "xyz", strict=True) if n)
                + f"+{t:.4f}"
                for row, t in zip(rotation, shift, strict=True)
            ]
            symmetry += f"\n'{', '.join(rows)}'"
    sites = ["O1 O2- 0.08(1) 0.29 0.37 1.0(0)", "M1 Fe3+ 0 0 0 ."]
    assert_same_crystal(built(lockstep, write_cif(lockstep, cell, symmetry, sites)), wanted)


@pytest.mark.parametrize(
    "keys", ["_space_group_name_H-M_alt 'P 1'", "_chemical_formula_sum Cu _cell_formula_units_Z 2"]
)
def test_a_cif_can_say_that_its_sites_are_the_whole_cell(lockstep, keys):
    sites = ["Cu1 Cu 0 0 0 1", "Cu2 Cu 0.5 0.5 0.5 1"]
    assert len(built(lockstep, write_cif(lockstep, CUBE, keys, sites))) == 2


def test_a_rounded_site_is_put_on_its_special_position(lockstep):
    cell = [3.21, 3.21, 5.21, 90, 90, 120]
    sites = ["MG1 0.333 0.667 0.25", "Mg2 0.667 0.333 0.75"]
    system = write_cif(lockstep, cell, named("P 63/m m c"), sites, "label fract_x fract_y fract_z")
    wanted = crystal("Mg", [(1 / 3, 2 / 3, 1 / 4)], spacegroup=194, cellpar=cell)
    assert_same_crystal(built(lockstep, system), wanted)


@pytest.mark.parametrize("site", ["0 0 0", "0.125 0.125 0.125"])
def test_the_formula_decides_the_origin(lockstep, site):
    keys = named("F d -3 m") + "\n_chemical_formula_sum Si\n_cell_formula_units_Z 8"
    found = built(lockstep, write_cif(lockstep, CUBE, keys, [f"Si1 Si {site} 1"]))
    found.translate(-found.positions[0])
    wanted = ase.build.bulk("Si", a=8, cubic=True)
    assert sorted(found.get_distances(0, range(8), mic=True)) == pytest.approx(
        sorted(wanted.get_distances(0, range(8), mic=True))
    )


@pytest.mark.parametrize(
    ("symmetry", "sites", "message"),
    [
        (named("F m -3 m"), ["Cu1 Cu 0 0 0 0.5", "Au1 Au 0 0 0 0.5"], "Cu1 has the partial occ"),
        (named("F m -3 m"), ["Cu1 Cu 0 0 0 1", "Au1 Au 0.5 0.5 0 1"], "Cu1 and Au1 give atoms"),
        (named("F d -3 m"), ["Si1 Si 0 0 0 1"], "two origins"),
        (named("P 6"), ["Cu1 Cu 0 0 0 1"], "do not have this symmetry"),
        (named("Q 7"), ["Cu1 Cu 0 0 0 1"], "'Q 7' is not known"),
        ("loop_ _symmetry_equiv_pos_as_xyz x,y,z -y,x,z", ["Cu1 Cu 0 0 0 1"], "not a whole group"),
        ("", ["CA1 ? 0 0 0 1"], "'CA1' does not tell its element"),
        ("", ["Cu1 Cu 0 ? 0 1"], "row 1 .* not a number"),
        ("", ["Cu1 Cu 0 0 0 1"], "no space group"),
        ("_chemical_formula_sum Cu _cell_formula_units_Z 4", ["Cu1 Cu 0 0 0 1"], "no space group"),
        ("_cell_wave_vector_x 0.3", ["Cu1 Cu 0 0 0 1"], "modulated"),
    ],
)
def test_a_cif_that_is_not_one_ordered_crystal_is_refused(lockstep, symmetry, sites, message):
    said = refusal(lockstep, write_cif(lockstep, CUBE, symmetry, sites))
    assert re.search(rf"x.cif:\d+:.*{message}", said)


def rattled(seed):
    atoms = ase.build.bulk("NaCl", "rocksalt", a=5.6) * (2, 2, 3)
    random = np.random.default_rng(seed)
    atoms.set_cell(atoms.cell + random.uniform(-0.5, 0.5, (3, 3)), scale_atoms=True)
    atoms.rattle(0.2, seed=seed)
    atoms.set_velocities(random.normal(0, 0.02, (len(atoms), 3)))
    return atoms


@pytest.mark.parametrize(
    ("name", "direct"), [("POSCAR", False), ("CONTCAR.gz", True), ("a.vasp", True)]
)
def test_a_poscar_is_read_and_written_as_ase_does(lockstep, name, direct):
    wanted = rattled(len(name))
    ase.io.write(lockstep.folder / name, wanted, format="vasp", direct=direct)
    found = built(lockstep, {"file": name})
    assert_same_crystal(found, wanted)
    np.testing.assert_allclose(found.get_velocities(), wanted.get_velocities(), atol=1e-7)
    for _ in range(2):
        lockstep("export", "d.yaml", "-o", "out.vasp")
    again = ase.io.read(lockstep.folder / "out.vasp")
    assert_same_crystal(again, wanted)
    order = np.argsort(wanted.numbers, kind="stable")
    np.testing.assert_allclose(again.get_velocities(), wanted.get_velocities()[order], atol=1e-7)


@pytest.mark.parametrize(
    ("title", "scale", "names", "keys"),
    [
        ("x", "2", "Cs_sv/1f Cl\n", {}),
        ("x", "-64", "Cs Cl\n", {}),
        ("Cs Cl", "2 2 2 ! each axis", "", {}),
        ("", "2", "", {"species": ["Cs", "Cl"]}),
    ],
)
def test_each_form_of_a_poscars_head_gives_the_crystal(lockstep, title, scale, names, keys):
    text = f"{title}\n{scale}\n2 0 0\n0 2 0\n0 0 2\n{names}1 1\nkartesisch\n0 0 0\n1 1 1 Cl\n"
    (lockstep.folder / "POSCAR").write_text(text)
    wanted = ase.build.bulk("CsCl", "cesiumchloride", a=4)
    assert_same_crystal(built(lockstep, {"file": "POSCAR", **keys}), wanted)


def test_a_poscars_fixed_atoms_need_a_stage_that_holds_them(lockstep):
    atoms = rattled(0)
    atoms.set_constraint(FixAtoms([0, 5]))
    ase.io.write(lockstep.folder / "POSCAR", atoms)
    assert "fixes 2 atoms" in refusal(
        lockstep, {"file": "POSCAR"}, run="[{steps: 1, timestep: 1e-3}]"
    )


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("POSCAR", lambda t: t.replace("1 1\nD", "1 2\nD"), "POSCAR:10:.*ends before"),
        ("POSCAR", lambda t: t + "0.1 0.1 0.1\n", "POSCAR:11:.*more atoms"),
        ("POSCAR", lambda t: t.replace("Cs Cl", "Cs"), "POSCAR:7:.*names 1 species"),
        ("POSCAR", lambda t: t.replace("0.5 0.5 0.5", "0.5 0,5 0.5"), "POSCAR:10:5:"),
        ("a.dump", lambda t: t[:-30], r"a.dump:\d+:.*ends within"),
        ("a.dump", lambda t: t.replace("ATOMS\n12", "ATOMS\n13"), "a.dump:22:.*fewer atoms"),
        ("a.dump", lambda t: t.replace("ATOMS\n12", "ATOMS\n11"), "a.dump:21:.*more atoms"),
        ("a.dump", lambda t: t.replace("\n2 1 ", "\n1 1 "), "two atoms have the id 1"),
        ("a.dump", lambda t: t.replace("xs", "c_x"), "a.dump:9:.*no positions"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(lockstep, name, change, message):
    poscar = "x\n4\n1 0 0\n0 1 0\n0 0 1\nCs Cl\n1 1\nDirect\n0 0 0\n0.5 0.5 0.5\n"
    text = poscar if name == "POSCAR" else (DUMPS / "scaled.lammpstrj").read_text()
    (lockstep.folder / name).write_text(change(text))
    assert re.search(message, refusal(lockstep, {"file": name}))


def test_lammps_dumps_hold_the_state_of_its_data_file(lockstep):
    def state(name, **keys):
        return built(lockstep, {"file": str(DUMPS / name), **keys}, "--unwrap", units="real")

    wanted = built(lockstep, {"file": str(DUMPS / "end.data"), "species": ["Cu", "Ni"]}, "--unwrap")
    scaled, custom = state("scaled.lammpstrj", species=["Cu", "Ni"]), state("custom.dump")
    for found in (scaled, custom):
        np.testing.assert_allclose(found.positions, wanted.positions, atol=1e-6)
        np.testing.assert_allclose(found.cell, wanted.cell, atol=1e-9)
        np.testing.assert_allclose(found.info["Origin"], [-3, -2, 1], atol=1e-9)
        assert list(found.arrays["id"]) == [1, 2, *range(4, 14)]
        assert list(found.symbols) == list(wanted.symbols)
    np.testing.assert_allclose(1e3 * custom.arrays["velo"], wanted.arrays["velo"], rtol=1e-6)
    assert abs(state("custom.dump", frame=1).positions - custom.positions).max() > 1


def test_the_frames_of_a_dump_are_those_that_ase_reads(lockstep):
    (lockstep.folder / "dump.hot.gz").write_bytes(
        gzip.compress((DUMPS / "custom.dump").read_bytes())
    )
    lockstep("export", "dump.hot.gz", "--unwrap", "-o", "frames.xyz")
    found = ase.io.read(lockstep.folder / "frames.xyz", ":")
    wanted = ase.io.read(DUMPS / "custom.dump", ":", format="lammps-dump-text")
    assert [(a.info["Step"], a.info["Time"]) for a in found] == [(0, 0), (200, 0.4), (400, 0.8)]
    for one, other in zip(found, wanted, strict=True):
        np.testing.assert_allclose(one.positions, other.positions, atol=1e-8)
        np.testing.assert_allclose(one.get_forces(), other.get_forces(), atol=1e-8)
        np.testing.assert_allclose(one.get_velocities(), other.get_velocities(), atol=1e-6)


def test_an_exported_dump_is_read_by_ase_and_mdanalysis(lockstep):
    for name in ["out.lammpstrj", "out.lammpstrj", "out.xyz"]:
        lockstep("export", DUMPS / "custom.dump", "-o", name)
    wanted = ase.io.read(lockstep.folder / "out.xyz", ":")
    path = lockstep.folder / "out.lammpstrj"
    frames = MDAnalysis.Universe(path, format="LAMMPSDUMP", dt=1).trajectory
    for one, frame, other in zip(ase.io.read(path, ":"), frames, wanted, strict=True):
        assert list(one.symbols) == list(other.symbols)
        np.testing.assert_allclose(one.cell, other.cell, atol=1e-9)
        np.testing.assert_allclose(one.positions, other.positions, atol=1e-8)
        np.testing.assert_allclose(frame.dimensions, other.cell.cellpar(), rtol=1e-6)
        np.testing.assert_allclose(frame.velocities, other.arrays["velo"], rtol=1e-6)


@pytest.mark.parametrize("name", ["t.lammpstrj", "t.xyz"])
def test_analyses_of_an_export_are_those_of_the_run(lockstep, mixture, name):
    lockstep("export", mixture.folder, "-o", name)
    times = np.genfromtxt(mixture.folder / "thermo.csv", delimiter=",", names=True)
    options = ["--units", "lj", "--timestep", times["time"][1] / times["step"][1]] * (
        name != "t.xyz"
    )
    for analysis, column in [("rdf", "g"), ("msd", "msd"), ("vacf", "vacf")]:
        wanted = lockstep.analyze(analysis, mixture.folder, "--anyway")[1]
        found = lockstep.analyze(analysis, name, *options)[1]
        np.testing.assert_allclose(found[column], wanted[column], rtol=1e-4, atol=1e-6)
    lockstep("render", name, "--frame", "1", "-o", "frame.png")
    assert (lockstep.folder / "frame.png").stat().st_size > 5000


def test_a_dump_with_no_times_needs_a_timestep_where_times_have_a_unit(lockstep):
    dump = DUMPS / "scaled.lammpstrj"
    assert "--timestep" in lockstep("analyze", "msd", dump, "--units", "metal", status=2).stderr
    assert "counted in steps" in lockstep("analyze", "msd", dump).stderr


def test_ases_trajectory_opens_while_it_is_being_written(lockstep):
    frames = [rattled(seed) for seed in range(3)]
    path = lockstep.folder / "md.xyz"
    ase.io.write(path, frames)
    path.write_text(path.read_text()[:-40])
    assert (
        "left out"
        in lockstep("export", path, "--units", "metal", "--timestep", "1", "-o", "out.xyz").stderr
    )
    for one, other in zip(ase.io.read(lockstep.folder / "out.xyz", ":"), frames[:2], strict=True):
        assert_same_crystal(one, other)
        np.testing.assert_allclose(one.get_velocities(), other.get_velocities(), atol=1e-7)
    ase.io.write(path, [frames[0], frames[1][1:]])
    assert "come and go" in lockstep("analyze", "rdf", path, status=2).stderr
