"""The analyses, against MDAnalysis, NumPy, published values and cases with known answers."""

import h5md
import MDAnalysis
import numpy as np
import pytest
from MDAnalysis.analysis.msd import EinsteinMSD
from MDAnalysis.analysis.rdf import InterRDF
from PIL import Image


def universe_of(run):
    universe = MDAnalysis.Universe.empty(len(run.mass))
    universe.load_new(str(run.folder / "trajectory.h5"), format="H5MD", convert_units=False)
    return universe


def test_rdf_agrees_with_mdanalysis_in_a_triclinic_mixture(lockstep, mixture):
    found, table = lockstep.analyze(
        "rdf", mixture.folder, "--r-max", 3, "--bins", 60, "--frames", "10::4"
    )
    assert table.dtype.names[:2] == ("r", "g")
    atoms = universe_of(mixture).atoms
    a, b = atoms[mixture.names == "A"], atoms[mixture.names == "B"]
    for name, first, second in [("", atoms, atoms), ("_A_A", a, a), ("_A_B", a, b), ("_B_B", b, b)]:
        itself = (1, 1) if first is second else None
        rdf = InterRDF(first, second, nbins=60, range=(0, 3), exclusion_block=itself)
        results = rdf.run(start=10, step=4).results
        np.testing.assert_allclose(table["r"], results.bins)
        # A pair on the edge of a bin may round to either side.
        counts = table["coordination" + name] * len(first) * found["frames"]
        assert np.abs(counts - np.cumsum(results.count)).max() < 4.01
        np.testing.assert_allclose(table["g" + name], results.rdf, rtol=2e-3, atol=2e-3)
    np.testing.assert_allclose(
        table["coordination_B_A"] * len(b), table["coordination_A_B"] * len(a)
    )
    _, alone = lockstep.analyze(
        "rdf", mixture.folder, "--r-max", 3, "--bins", 60, "--frames", "10::4", "--species", "B"
    )
    np.testing.assert_allclose(alone["g"], table["g_B_B"])


def test_a_decks_lattice_has_its_shells_and_its_structure(lockstep):
    for lattice, neighbors in [("fcc", 12), ("hcp", 12), ("bcc", 8), ("sc", 6), ("diamond", 4)]:
        settings = {"system__lattice__type": lattice, "system__lattice__cells": "[7, 7, 7]"}
        assert lockstep.analyze("rdf", "nve", **settings)[0]["coordination"] == neighbors
        kind = {"sc": "other", "diamond": "cubic_diamond"}.get(lattice, lattice)
        assert lockstep.analyze("structure", "nve", **settings)[0][kind] == 1


def test_structure_finds_the_planes_of_twins(lockstep):
    layers = "ABCABCBACB"
    sites = [
        [
            i + (j + "ABC".index(layer)) / 2,
            (j + "ABC".index(layer) / 3) * 0.75**0.5,
            z * (2 / 3) ** 0.5,
        ]
        for z, layer in enumerate(layers)
        for i in range(6)
        for j in range(6)
    ]
    h5md.write(
        lockstep.folder / "twins.h5", [sites], np.array([6, 6 * 0.75**0.5, 10 * (2 / 3) ** 0.5])
    )
    found, _ = lockstep.analyze("structure", "twins.h5")
    assert (found["fcc"], found["hcp"]) == (0.8, 0.2)


def test_rdf_warns_of_a_lattice_among_liquid_frames(lockstep, liquid):
    assert "--time" in lockstep("analyze", "rdf", liquid.folder, "--frames", "::500").stderr
    assert lockstep("analyze", "rdf", liquid.folder, "--frames", "2500::500").stderr == ""


def test_msd_agrees_with_mdanalysis_however_little_memory_it_has(lockstep, mixture):
    def unwrap(frame):
        frame.positions = mixture.unwrapped[frame.frame]
        return frame

    universe = universe_of(mixture)
    universe.trajectory.add_transformations(unwrap)
    _, table = lockstep.analyze("msd", mixture.folder)
    assert table.dtype.names[:2] == ("time", "msd")
    np.testing.assert_allclose(table["time"], mixture.time)
    for name, atoms, axes in [
        ("msd", universe.atoms, "xyz"),
        ("msd_y", universe.atoms, "y"),
        ("msd_B", universe.atoms[mixture.names == "B"], "xyz"),
    ]:
        expected = EinsteinMSD(atoms, msd_type=axes, fft=False).run().results.timeseries
        np.testing.assert_allclose(table[name], expected, rtol=1e-5)

    centre = np.average(mixture.unwrapped, axis=1, weights=mixture.mass)[:, None]
    paths = (mixture.unwrapped - centre)[:, mixture.names == "B"]
    relative = [
        ((paths[lag:] - paths[: len(paths) - lag]) ** 2).sum(2).mean() for lag in range(len(paths))
    ]
    np.testing.assert_allclose(table["relative_B"], relative, rtol=1e-6)
    _, in_passes = lockstep.analyze("msd", mixture.folder, "--memory", 0.01, "--species", "B")
    np.testing.assert_allclose(in_passes["relative"], relative, rtol=1e-6)


def test_transport_coefficients_are_the_published_ones(lockstep, liquid):
    """NIST gives D = 0.035 to two digits."""
    stage = (liquid.folder, "--stage", "measure")
    msd, _ = lockstep.analyze("msd", *stage)
    assert msd["diffusion_error"] < 0.0005
    assert msd["diffusion"] == pytest.approx(0.035, abs=0.0005 + 2 * msd["diffusion_error"])

    vacf, table = lockstep.analyze("vacf", *stage)
    error = np.hypot(vacf["diffusion_error"], msd["diffusion_error"])
    assert vacf["diffusion"] == pytest.approx(msd["diffusion"], abs=2 * error)
    assert table["vacf"][0] == pytest.approx(3 * 0.85, rel=0.01)
    assert np.trapezoid(table["spectrum"], table["frequency"]) == pytest.approx(1)


def test_the_viscosity_is_that_of_lammps(lockstep):
    """LAMMPS, with fix ave/correlate over a million steps, gives 3.34(6)."""
    deck = lockstep.root / "inputs/lj-transport.yaml"
    settings = {"run__measure__steps": 400_000, "output__trajectory": "false"}
    lockstep("run", deck, "--backend", "cpu", "--threads", 1, **settings)
    found, _ = lockstep.analyze("viscosity", "lj-transport.out", "--stage", "measure")
    assert found["viscosity_error"] < 0.12
    error = np.hypot(found["viscosity_error"], 0.06)
    assert found["viscosity"] == pytest.approx(3.34, abs=2 * error)


def test_a_drift_of_the_centre_of_mass_counts_only_on_request(lockstep):
    walk = np.cumsum(np.random.default_rng(6).normal(size=(60, 400, 3)) + 0.5, axis=0)
    h5md.write(lockstep.folder / "drift.h5", walk)
    words = ("msd", "drift.h5", "--fit", "1:5")
    assert lockstep.analyze(*words)[0]["diffusion"] == pytest.approx(0.5, rel=0.05)
    # The drift adds 0.75 t^2, whose slope over those lags is 4.5.
    assert lockstep.analyze(*words, "--keep-drift")[0]["diffusion"] == pytest.approx(1.25, rel=0.05)


def noise_with_memory(seed, shape, memory):
    """Of variance 1, and with the correlation memory ** lag along its first axis."""
    values = np.random.default_rng(seed).normal(size=shape)
    for row in range(1, len(values)):
        values[row] = memory * values[row - 1] + (1 - memory**2) ** 0.5 * values[row]
    return values


def write_thermo(path, times, **columns):
    rows = np.column_stack(
        [np.arange(len(times)), times, *np.broadcast_arrays(times, *columns.values())[1:]]
    )
    np.savetxt(path, rows, delimiter=",", header=",".join(["step", "time", *columns]), comments="")


@pytest.mark.parametrize(
    ("units", "pascal", "second"), [("metal", 1e5, 1e-12), ("real", 101325, 1e-15)]
)
def test_viscosity_of_a_known_stress_is_in_millipascal_seconds(lockstep, units, pascal, second):
    stress = 500 * noise_with_memory(1, (60000, 3), np.exp(-0.2))
    columns = dict(zip(("pxy", "pxz", "pyz"), stress.T, strict=True))
    write_thermo(
        lockstep.folder / "t.csv", 0.5 * np.arange(60000), temperature=300, volume=3e4, **columns
    )
    found, _ = lockstep.analyze("viscosity", "t.csv", "--units", units)
    expected = 1e3 * 3e4 * 1e-30 / (1.380649e-23 * 300) * (500 * pascal) ** 2 * 2.5 * second
    assert found["viscosity"] == pytest.approx(expected, abs=3 * found["viscosity_error"])
    assert found["viscosity_error"] < 0.05 * expected


def write_heat_flux(path, flux):
    columns = {f"heat_flux_{axis}": part for axis, part in zip("xyz", flux.T, strict=True)}
    write_thermo(path, 0.5 * np.arange(len(flux)), temperature=300, volume=3e4, **columns)


@pytest.mark.parametrize(
    ("units", "joule", "second"),
    [("metal", 1.602176634e-19, 1e-12), ("real", 4184 / 6.02214076e23, 1e-15)],
)
def test_conductivity_of_a_known_flux_is_in_watts_per_metre_kelvin(lockstep, units, joule, second):
    sizes = np.array([1.0, 1.0, 2.0])
    write_heat_flux(
        lockstep.folder / "t.csv", sizes * noise_with_memory(3, (40000, 3), np.exp(-0.2)) + 7
    )
    found, table = lockstep.analyze("conductivity", "t.csv", "--units", units)
    unit = (joule * 1e-10 / second) ** 2 * 2.5 * second / (3e4 * 1e-30 * 1.380649e-23 * 300**2)
    for name, expected in [("conductivity", 2), ("conductivity_x", 1), ("conductivity_z", 4)]:
        assert found[name] == pytest.approx(expected * unit, abs=3 * found[name + "_error"])
        assert found[name + "_error"] < 0.15 * expected * unit
    assert found["units"]["conductivity"] == "W/(m K)"
    assert table["correlation"][0] == pytest.approx(2, rel=0.05)


def test_conductivity_waits_for_an_oscillating_correlation_to_die_away(lockstep):
    """The correlation exp(-t/10) cos(t) has the integral 0.1/1.01, which is a tenth of its peak."""
    slow = noise_with_memory(4, (40000, 3, 2), np.exp(-0.05))
    phase = 0.5 * np.arange(40000)[:, None]
    write_heat_flux(
        lockstep.folder / "t.csv", slow[..., 0] * np.cos(phase) + slow[..., 1] * np.sin(phase)
    )
    found, _ = lockstep.analyze("conductivity", "t.csv", "--units", "lj")
    scale = 3e4 * 300**2
    assert scale * found["conductivity"] == pytest.approx(0.1 / 1.01, abs=0.04)
    assert found["max_lag"] > 40


def test_plot_turns_a_pressure_into_a_stress_and_finds_its_peak(lockstep):
    strain = np.linspace(0, 0.2, 101)
    pxx = -5e4 * np.sin(strain * np.pi / 0.24)
    write_thermo(lockstep.folder / "t.csv", 100 * strain, strain_x=strain, pxx=pxx)
    words = ("plot", "t.csv", "--units", "metal", "--against", "strain_x", "--columns")
    for _ in range(2):  # The second time replaces the first table.
        found, table = lockstep.analyze(*words, "stress_xx,pxx,time")
    np.testing.assert_allclose(table["stress_xx"], -pxx / 1e4)
    np.testing.assert_allclose(table["strain_x"], strain)
    assert (found["stress_xx_max"], found["stress_xx_max_at"]) == pytest.approx((5, 0.12))
    units = [found["units"][f"{name}_max"] for name in ("stress_xx", "pxx", "time")]
    assert units == ["GPa", "bar", "ps"]
    assert "no column 'pyy'" in lockstep("analyze", *words, "stress_yy", status=2).stderr
    assert "no heat flux" in lockstep("analyze", "conductivity", "t.csv", status=2).stderr


def test_thermo_finds_the_transient_the_correlation_and_the_drift(lockstep):
    time = 0.1 * np.arange(20000)
    noise = noise_with_memory(2, (20000, 2), 0.9)
    write_thermo(
        lockstep.folder / "t.csv",
        time,
        settling=5 + noise[:, 0] + 30 * np.exp(-time / 40),
        rising=noise[:, 1] + 1e-3 * time,
        flat=2.5,
    )
    settling, rising, flat = lockstep.json("analyze", "thermo", "t.csv")["results"]
    assert 120 < settling["equilibrated_time"] < 400
    assert settling["error"] == pytest.approx((19 / 18000) ** 0.5, rel=0.2)
    assert settling["mean"] == pytest.approx(5, abs=3 * settling["error"])
    assert settling["correlation_time"] == pytest.approx(0.95, rel=0.25)
    assert rising["drift"] == pytest.approx(1e-3, abs=3 * rising["drift_error"])
    assert [row["verdict"] for row in (settling, rising, flat)] == [
        "steady",
        "drifting",
        "constant",
    ]
    assert (flat["mean"], flat["error"]) == (2.5, 0)


def test_thermo_keeps_stages_apart_and_reads_a_file_that_a_spreadsheet_saved(lockstep):
    lockstep("run", "stages", "--backend", "cpu", run__0__name='"-warm, \\"slowly\\""')
    words = ("--all-rows", "--columns", "temperature")
    results = lockstep.json("analyze", "thermo", "stages.out", *words)["results"]
    assert [row["stage"] for row in results] == ['-warm, "slowly"', "free", "cool"]
    lines = (lockstep.folder / "stages.out/thermo.csv").read_text().splitlines()
    free = [float(line.split(",")[2]) for line in lines if ",free," in line]
    assert results[1]["mean"] == pytest.approx(np.mean(free)) and results[1]["unit"] == "K"

    (lockstep.folder / "saved.csv").write_text("\ufeff" + "\r\n".join([*lines, ",,,", "170,1"]))
    assert (
        lockstep.json("analyze", "thermo", "saved.csv", "--units", "real", *words)["results"]
        == results
    )
    (lockstep.folder / "saved.csv").write_text(
        "Argon, by me\nStep;Time;Remarks;P\n0;0;fine;1\n1;1;;2\n"
    )
    assert lockstep.json("analyze", "thermo", "saved.csv")["results"][0]["mean"] == 1.5
    (lockstep.folder / "saved.csv").write_text("step;time;p\n0;0;1\n1;1;2,5\n")
    assert "saved.csv:3:1: '2,5'" in lockstep("analyze", "thermo", "saved.csv", status=2).stderr


def test_the_spectrum_of_oscillators_is_at_their_frequency(lockstep):
    time = 5.0 * np.arange(600)
    phases = np.random.default_rng(3).uniform(0, 7, (50, 3))
    velocity = np.cos(2 * np.pi * 12e-3 * time[:, None, None] + phases)
    units = {"position/value": "Angstrom", "position/time": "fs"}
    h5md.write(
        lockstep.folder / "o.h5",
        0 * velocity,
        np.full(3, 9.0),
        times=time,
        velocity=list(velocity),
        units=units,
    )
    _, table = lockstep.analyze("vacf", "o.h5", "--max-lag", 1)
    assert table["frequency"][np.argmax(table["spectrum"])] == pytest.approx(12)
    assert table["vacf"][7] == pytest.approx(1e6 * (velocity[7:] * velocity[:-7]).sum(2).mean())


def test_sq_is_the_sum_over_wave_vectors(lockstep, mixture):
    _, table = lockstep.analyze("sq", mixture.folder, "--frame", -1, "--q-max", 8, "--bins", 16)
    indices = np.mgrid[-16:17, -16:17, -16:17].reshape(3, -1).T
    vectors = 2 * np.pi * indices @ np.linalg.inv(mixture.edges).T
    vectors = vectors[np.abs(np.linalg.norm(vectors, axis=1) - 4) < 4]
    shells = (np.linalg.norm(vectors, axis=1) / 0.5).astype(int)
    waves = np.exp(1j * mixture.position[-1] @ vectors.T)
    a, b = (waves[mixture.names == name] for name in "AB")
    cross = (a.sum(0) * b.sum(0).conj()).real / (len(a) * len(b)) ** 0.5
    for name, values in [("s", np.abs(waves.sum(0)) ** 2 / len(waves)), ("s_A_B", cross)]:
        expected = [values[shells == shell].mean() for shell in np.unique(shells)]
        np.testing.assert_allclose(table[name], expected, atol=1e-4)
    np.testing.assert_array_equal(
        2 * table["wave_vectors"], np.unique(shells, return_counts=True)[1]
    )


def test_sq_of_a_large_box_is_the_same_through_the_rdf(lockstep):
    settings = {"system__lattice__cells": "[14, 14, 14]", "system__velocities__temperature": 3}
    lockstep(
        "run",
        "nve",
        "--backend",
        "cpu",
        run__0__steps=600,
        output__trajectory="{every: 300}",
        **settings,
    )
    words = ("sq", "nve.out", "--frames", "1:", "--q-max", 14, "--bins", 35)
    (_, quick), (_, exact) = lockstep.analyze(*words), lockstep.analyze(*words, "--exact")
    assert (quick["wave_vectors"] == 0).sum() > 10 and exact["wave_vectors"].all()
    np.testing.assert_allclose(quick["s"], exact["s"], rtol=0.04)


def test_a_profile_finds_a_sheared_hot_slab_in_a_tilted_box(lockstep):
    random = np.random.default_rng(4)
    edges = np.array([[10.0, 0, 0], [3, 10, 0], [2, -4, 40]])
    fractions = random.uniform([0, 0, 0], [1, 1, 0.5], (30, 2000, 3))
    mass = np.tile([1.0, 4.0], 1000)
    temperature = np.where(fractions[..., 2:] < 0.25, 1.0, 3.0)
    velocity = random.normal(size=fractions.shape) * np.sqrt(temperature / mass[:, None]) + [
        5,
        0,
        0,
    ]
    moving = (fractions + np.linspace(0, 1, 30)[:, None, None]) % 1
    for name, places in [("still.h5", fractions), ("moving.h5", moving)]:
        h5md.write(
            lockstep.folder / name,
            places @ edges,
            edges,
            velocity=list(velocity),
            mass=mass,
            species=mass.astype(int),
        )
    _, table = lockstep.analyze("profile", "still.h5", "--bins", 8)
    np.testing.assert_allclose(table["z"], np.arange(8) * 5 + 2.5)
    np.testing.assert_allclose(table["density"], [1] * 4 + [0] * 4, atol=0.03)
    np.testing.assert_allclose(table["density_4"] * 2, table["density"], atol=0.03)
    np.testing.assert_allclose(table["temperature"], [1, 1, 3, 3] + [np.nan] * 4, rtol=0.03)
    np.testing.assert_allclose(table["vx"][:4], 5, rtol=0.01)
    _, centred = lockstep.analyze("profile", "moving.h5", "--bins", 8, "--center")
    np.testing.assert_allclose(centred["density"], [0, 0, 1, 1, 1, 1, 0, 0], atol=0.04)


def test_a_changing_box_is_neither_motion_nor_structure(lockstep):
    random = np.random.default_rng(5)
    sizes = random.uniform(8, 12, (40, 1, 1))
    edges = sizes * np.array([[1, 0, 0], [0.3, 1, 0], [0, 0.2, 1]])
    still = random.uniform(0, 1, (500, 3)) @ edges
    far = [np.full((500, 3), 1000)] * 40
    h5md.write(lockstep.folder / "still.h5", still, list(edges), image=far)
    assert lockstep.analyze("msd", "still.h5")[1]["msd"].max() < 1e-12
    h5md.write(lockstep.folder / "gas.h5", random.uniform(0, 1, (40, 500, 3)) @ edges, list(edges))
    _, table = lockstep.analyze("rdf", "gas.h5", "--bins", 4)
    np.testing.assert_allclose(table["g"], 1, atol=0.02)
    assert "--r-max" in lockstep("analyze", "rdf", "gas.h5", "--r-max", 4.5, status=2).stderr


def test_plots_come_in_three_formats_with_no_display(lockstep, mixture):
    for name, start in [("p.svg", b"<?xml"), ("p.pdf", b"%PDF")]:
        lockstep("analyze", "rdf", mixture.folder, "--plot", name, env={"PATH": ""})
        assert (lockstep.folder / name).read_bytes().startswith(start)
    files = lockstep.json("analyze", "rdf", mixture.folder)["files"]
    assert files == ["mixture-rdf.csv", "mixture-rdf.png"]
    pixels = np.array(Image.open(lockstep.folder / files[1]).convert("RGB"))
    assert (pixels == [0x00, 0x72, 0xB2]).all(axis=2).sum() > 2000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("rdf", "absent"), "no file or folder"),
        (("rdf", "."), "no trajectory.h5"),
        (("rdf", "stages.out/thermo.csv"), "not a run's folder"),
        (("rdf", "stages.out", "--species", "Xe"), "Ar, Kr"),
        (("rdf", "stages.out", "--stage", "hot"), "warm, kick, free, cool"),
        (("rdf", "stages.out", "--frame", 99), "no frame 99"),
        (("rdf", "stages.out", "--r-max", "nan"), "--r-max"),
        (("rdf", "stages.out", "--output", "no/folder.csv"), "folder"),
        (("rdf", "stages.out", "--output", "x.png"), "--plot"),
        (("thermo", "stages.out", "--output", "stages.out/thermo.csv"), "run's own file"),
        (("thermo", "stages.out", "--columns", "heat"), "temperature"),
        (("thermo", "nve"), "no thermodynamic data"),
        (("msd", "stages.out"), "--stage"),
        (("msd", "nve"), "at least 3"),
        (("viscosity", "stages.out"), "at least 200"),
        (("rfd", "stages.out"), "rdf"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(lockstep, stages, words, message):
    (lockstep.folder / "stages.out").symlink_to(stages.folder)
    assert message in lockstep("analyze", *words, status=2).stderr
    assert [path.name for path in lockstep.folder.iterdir()] == ["stages.out"]


def test_a_droplet_has_a_first_shell_and_a_gas_has_none(lockstep, liquid):
    drop = (liquid.position[-2000::200] + 50) % 100
    h5md.write(lockstep.folder / "drop.h5", drop, np.full(3, 100.0))
    assert lockstep.analyze("rdf", "drop.h5")[0]["first_minimum"] == pytest.approx(1.55, abs=0.1)
    assert "--exact" in lockstep("analyze", "sq", "drop.h5", "--frame", 0).stderr
    h5md.write(
        lockstep.folder / "gas.h5",
        np.random.default_rng(1).uniform(0, 9, (3, 500, 3)),
        np.full(3, 9.0),
    )
    assert "coordination" not in lockstep.analyze("rdf", "gas.h5")[0]
