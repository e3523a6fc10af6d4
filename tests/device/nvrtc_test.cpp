// NVRTC needs no GPU, so the CUDA kernels are compiled wherever the tests run.
#include <gtest/gtest.h>

#include "device/cuda/nvrtc.hpp"
#include "dynamics/adaptive_timestep/pace_gauge.hpp"
#include "dynamics/minimize/fire.hpp"
#include "dynamics/swaps/place_trader.hpp"
#include "dynamics/virtual_sites/virtual_sites.hpp"
#include "forces/alchemy/alchemy_tables.hpp"
#include "forces/bias/bias_tables.hpp"
#include "forces/bonded/bonded_tables.hpp"
#include "forces/coulomb/excluded_pairs.hpp"
#include "forces/coulomb/triple_loop.hpp"
#include "forces/heat_flux/heat_flux.hpp"
#include "forces/learned/learned_force.hpp"
#include "forces/pair/pair_programs.hpp"
#include "forces/pme/mesh_programs.hpp"
#include "forces/pme/redistribution.hpp"
#include "forces/switching/switch_potential.hpp"
#include "forces/three_body/three_body_program.hpp"
#include "lockstep/errors.hpp"
#include "neighbor/search_program.hpp"
#include "neighbor/triples/triple_list.hpp"
#include "parallel/routes.hpp"
#include "state/held_terms.hpp"
#include "support/devices.hpp"

namespace lockstep::testing::nvrtc_test {
namespace {

class Nvrtc : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      cuda::nvrtc_version();
    } catch (const ResourceError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  static void expect_machine_code(const Program& program, int capability = 90) {
    EXPECT_TRUE(cuda::compile(program, {capability}).starts_with("\177ELF")) << program.file;
  }
};

TEST_F(Nvrtc, CompilesTheCommonKernelsAndTheSearch) {
  for (const int capability : {75, 90}) {
    expect_machine_code(common_program(), capability);
    expect_machine_code(collect_program(32), capability);
    expect_machine_code(force_program(), capability);
    expect_machine_code(dynamics_program(), capability);
    expect_machine_code(minimizer_program(), capability);
    expect_machine_code(swap_program(), capability);
    expect_machine_code(pace_program(), capability);
    expect_machine_code(halo_program(), capability);
    for (const bool tilted : {false, true}) {
      for (const u32 group_size : {32u, 128u, 1024u})
        expect_machine_code(search_program(Backend::cuda, tilted, group_size, group_size == 128),
                            capability);
    }
  }
}

/// Every structure that a deck can give the pair kernels, for one potential.
std::vector<kernel::PairForm> forms_of(u32 potential) {
  const bool charges = potential == kernel::POTENTIAL_CHARGED;
  const u32 last_truncation =
      charges || potential == kernel::POTENTIAL_LENNARD_JONES ? kernel::TRUNCATION_FORCE_SWITCH
      : potential == kernel::POTENTIAL_SOFT || potential > kernel::POTENTIAL_TABLE
          ? kernel::TRUNCATION_NONE
          : kernel::TRUNCATION_SWITCH;
  std::vector<kernel::PairForm> forms;
  for (u32 truncation = kernel::TRUNCATION_NONE; truncation <= last_truncation; ++truncation) {
    // Kernels differ for one, two and more species.
    for (u32 species = 1; species <= 3; ++species) {
      for (u32 bits = 0; bits < 8; ++bits) {
        const u32 last = bits >> 2;
        forms.push_back({potential, truncation, species, bits & 1, bits >> 1 & 1,
                         charges ? 1 : last, charges ? 9u : 0, charges ? last : 0});
      }
    }
  }
  return forms;
}

// The long checks compile them all, and other runs a sample.
TEST_F(Nvrtc, CompilesTheFormsOfThePairKernel) {
  u32 count = 0;
  for (u32 potential = 0; potential <= kernel::POTENTIAL_ZBL; ++potential) {
    for (const kernel::PairForm& form : forms_of(potential)) {
      if (++count % 61 != 0 && !long_checks()) continue;
      const u32 threads = count / 8 % 2 == 0 ? 1 : 4;
      expect_machine_code(pair_program(Backend::cuda, form, threads, 128));
      expect_machine_code(tile_program(form, threads, 128));
    }
  }
}

TEST_F(Nvrtc, CompilesEveryPotential) {
  for (u32 potential = kernel::POTENTIAL_MORSE; potential <= kernel::POTENTIAL_EMBEDDED;
       ++potential) {
    const kernel::PairForm form = {potential, kernel::TRUNCATION_NONE, 1 + potential % 3};
    expect_machine_code(pair_program(Backend::cuda, form, 1, 128));
    expect_machine_code(tile_program(form, 2, 128));
  }
  expect_machine_code(three_body_program({kernel::THREE_BODY_STILLINGER_WEBER, 1, 1, 16}));
  expect_machine_code(three_body_program({kernel::THREE_BODY_TERSOFF, 3, 2, 64}), 75);
}

TEST_F(Nvrtc, CompilesThePotentialsWithAngularTerms) {
  for (const Program& program :
       {three_body_program({kernel::THREE_BODY_TERSOFF_ZBL, 2, 2, 16}),
        three_body_program({kernel::THREE_BODY_TERSOFF_MOD, 1, 1, 16}),
        learned_program("meam", {}, 2, 64, 64, true), learned_program("adp", {}, 1, 128, 64, true),
        learned_program("vashishta", {}, 2, 128, 64, true)})
    expect_machine_code(program);
}

TEST_F(Nvrtc, CompilesTheKernelsOfTheHeatFlux) {
  for (const Program& program :
       {heat_flux_program(), with_heat_flux(learned_program("adp", {}, 2, 128, 64, true), true),
        with_heat_flux(three_body_program({kernel::THREE_BODY_TERSOFF, 1, 1, 16}), true)})
    expect_machine_code(program);
}

TEST_F(Nvrtc, CompilesTheKernelsOfFreeEnergies) {
  for (const Program& program :
       {alchemy_program(), bias_program(256), named_program(), switch_program()})
    expect_machine_code(program);
}

TEST_F(Nvrtc, CompilesTheLearnedPotentials) {
  const ModelSizes nep = {
      {"radial", 5}, {"radial_basis", 9}, {"angular", 9},   {"angular_basis", 7}, {"block", 5},
      {"degree", 4}, {"four_body", 1},    {"five_body", 1}, {"zbl", 1},           {"neurons", 30}};
  const ModelSizes ace = {{"elements", 2}, {"basis", 8},     {"blocks", 2}, {"block", 3},
                          {"degree", 3},   {"densities", 2}, {"rank", 4},   {"core", 2}};
  for (const Program& program :
       {learned_program("nep", nep, 3, 128, 64, true), learned_program("ace", ace, 2, 64, 64, true),
        learned_rows_program(128), Program{"forces/external/kernels.h", {}},
        tile_program({kernel::POTENTIAL_ZBL, 0, 2}, 2, 128)})
    expect_machine_code(program);
}

TEST_F(Nvrtc, CompilesTheKernelsForMolecules) {
  const kernel::Screening screening = {81, 332, 0.025f, -1e-3f, 9, {}, {1, -0.5f}, {2, 1e-40f}};
  for (const Program& program :
       {bonded_program(256), virtual_site_program(), constraint_program(4, true),
        network_program(256), transform_program(4, 128, std::array{20u, 42u, 9u, 28u}),
        plane_program(256, std::array{20u, 42u, 9u, 28u}), charge_program(8, 0),
        mesh_runs_program(), held_terms_program(), charge_program(8, 128),
        excluded_pair_program(8, 256), triple_search_program(true, 1024, 4),
        triple_ring_program(true, 1024), small_triple_program(128),
        triple_program({kernel::POTENTIAL_CHARGED, 0, 20, 0, 0, 1, 9, 1}, 512, 7,
                       kernel::host::WITH_TOTALS, screening),
        search_program(Backend::cuda, true, 256, true, true, 1),
        tile_steps_program({.species = 1}, 8, 256),
        tile_program({kernel::POTENTIAL_CHARGED, 0, 20, 0, 0, 1, 9, 1}, 2, 256, &screening)})
    expect_machine_code(program);
}

TEST_F(Nvrtc, CompilesEveryLayoutOfThreads) {
  for (u32 threads = 1; threads <= 32; threads *= 2) {
    for (u32 group_size = 32; group_size <= 1024; group_size *= long_checks() ? 2 : 32)
      expect_machine_code(pair_program(Backend::cuda, {.species = 1}, threads, group_size), 75);
  }
}

// The compiler takes a load in inline PTX out of its branch, to where its table may be absent.
TEST_F(Nvrtc, ProgramsForEveryPotentialHaveNoLoadsInInlinePtx) {
  const auto has_one = [](const Program& program) {
    return cuda::compile(program, {990}).find("begin inline asm\n\tld.") != std::string::npos;
  };
  EXPECT_FALSE(has_one(force_program()));
  EXPECT_TRUE(has_one(tile_program({kernel::POTENTIAL_CHARGED, 0, 2, 0, 0, 1, 9, 0}, 1, 64)));
}

TEST_F(Nvrtc, LeavesPtxForGpusThatItDoesNotKnow) {
  EXPECT_NE(cuda::compile(common_program(), {990}).find(".entry integrate"), std::string::npos);
}

}  // namespace
}  // namespace lockstep::testing::nvrtc_test
