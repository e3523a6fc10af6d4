// The repulsion of two screened nuclei, which the learned potentials use too.
#pragma once

#include "forces/force_type.hpp"
#include "forces/pair/pair_style.hpp"
#include "reference/tape.hpp"

namespace lockstep {

/// The square of the electron's charge, in eV Å, as LAMMPS and GPUMD have it.
constexpr double zbl_coulomb_constant = 14.399645;
/// The universal screening function: the amplitude and the decay of each of its four terms.
constexpr std::array<double, 8> universal_screening = {0.18175, 3.1998, 0.50986, 0.94229,
                                                       0.28022, 0.4029, 0.02817, 0.20162};

/// The sum of Z^0.23, to which the inverse of the screening length is proportional.
double screening_sum(long first, long second);

/// LAMMPS's `zbl` between two atomic numbers. `electronvolt` is in the unit of the energy.
PairParameters zbl_pair(long first, long second, double electronvolt, double switch_from,
                        double cutoff);
PairNumbers zbl_coefficients(const PairParameters& pair, double quantum);

namespace reference {
Variable zbl_energy(const PairParameters& pair, const Variable& r);
}

ForceType zbl_type();

}  // namespace lockstep
