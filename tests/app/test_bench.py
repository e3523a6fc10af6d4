import pytest

QUICK = ("--seconds", 0.01)


def test_bench_compares_devices_by_the_hash_that_run_gives(lockstep):
    devices = lockstep.json("devices")["devices"]
    report = lockstep.json("bench", "nve", *QUICK, performance__tune="false")
    expected = lockstep.json("run", "nve", run__0__steps=200)["state_hash"]
    rows = report["results"]
    assert report["hashes_agree"]
    assert {row["backend"] for row in rows} == {device["backend"] for device in devices}
    assert max(row["ratio_to_best"] for row in rows) == 1
    for row in rows:
        assert row["state_hash"] == expected
        assert row["driver"] and row["device"] and row["startup_seconds"] > 0
        steps_per_day = row["atom_steps_per_second"] / 500 * 86400
        assert row["ns_per_day"] == pytest.approx(steps_per_day * 0.005 * 2.156e-3)


def test_bench_sweeps_sizes_and_prints_a_table(lockstep):
    words = ("bench", "lj-4k", "--backend", "cpu", "--sizes", "500,2e3", *QUICK)
    assert [row["atoms"] for row in lockstep.json(*words)["results"]] == [500, 2048]
    table = lockstep(*words, "--profile").stdout
    assert "M atom-steps/s" in table and "lennard_jones_forces" in table


def test_replicas_have_the_hashes_that_they_have_alone(lockstep):
    (row,) = lockstep.json("bench", "nve", "--backend", "cpu", "--replicas", 3, *QUICK)["results"]
    alone = [
        lockstep.json("run", "nve", "--overwrite", seed=seed, run__0__steps=200)
        for seed in (1, 2, 3)
    ]
    assert int(row["state_hash"], 16) == sum(int(run["state_hash"], 16) for run in alone) % 2**64


@pytest.mark.parametrize("backend", ["cpu", "opencl"])
def test_a_profile_counts_a_force_launch_for_every_step(lockstep, backend):
    summary = lockstep.json("run", "nve", "--backend", backend, "--profile")
    assert summary["state_hash"] == lockstep.json("run", "nve", "--overwrite")["state_hash"]
    forces = [
        k for k in summary["profile"] if "forces" in k["kernel"] or k["kernel"] == "tile_tally"
    ]
    assert sum(kernel["launches"] for kernel in forces) > 300
    assert all(kernel["seconds"] > 0 for kernel in forces)


def test_an_unknown_case_is_refused_with_the_known_ones(lockstep):
    assert "lj-32k" in lockstep("bench", "lj-33k", status=2).stderr
