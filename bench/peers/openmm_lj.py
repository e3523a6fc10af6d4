"""Times a Lennard-Jones melt in OpenMM, and prints the seconds and the final temperature."""

import argparse
import time

import cases
import openmm  # type: ignore[import-not-found, import-untyped, unused-ignore]


def argon(case: cases.Case) -> openmm.System:
    system = openmm.System()
    edge = case.edge_nm
    system.setDefaultPeriodicBoxVectors((edge, 0, 0), (0, edge, 0), (0, 0, edge))
    force = openmm.NonbondedForce()
    force.setNonbondedMethod(openmm.NonbondedForce.CutoffPeriodic)
    force.setCutoffDistance(case.cutoff * cases.SIGMA_NM)
    force.setUseDispersionCorrection(False)
    for _ in range(case.atoms):
        system.addParticle(cases.MASS_DALTON)
        force.addParticle(0, cases.SIGMA_NM, cases.EPSILON_KJ_PER_MOL)
    system.addForce(force)
    return system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases.CASES)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--platform", choices=["CPU", "CUDA", "OpenCL"], required=True)
    parser.add_argument("--threads", default="1")
    options = parser.parse_args()

    case = cases.CASES[options.case]
    integrator = openmm.VerletIntegrator(cases.TIMESTEP * cases.TAU_PS)
    context = openmm.Context(
        argon(case),
        integrator,
        openmm.Platform.getPlatformByName(options.platform),
        {"Threads": options.threads} if options.platform == "CPU" else {"Precision": "single"},
    )
    context.setPositions(list(case.positions_nm()))
    context.setVelocitiesToTemperature(cases.INITIAL_TEMPERATURE * cases.EPSILON_KELVIN, 1)

    def advance(steps: int) -> None:
        integrator.step(steps)
        context.getState(getPositions=True)  # waits for the device

    advance(cases.WARMUP_STEPS)
    start = time.perf_counter()
    advance(options.steps)
    seconds = time.perf_counter() - start

    kinetic = context.getState(getEnergy=True).getKineticEnergy()
    per_atom = kinetic.value_in_unit(openmm.unit.kilojoule_per_mole) / case.atoms
    print(seconds, per_atom / (1.5 * cases.EPSILON_KJ_PER_MOL))


if __name__ == "__main__":
    main()
