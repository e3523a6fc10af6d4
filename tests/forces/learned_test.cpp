// NEP and ACE, against their own programs and against finite differences.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/force_checks.hpp"
#include "support/learned_models.hpp"
#include "support/models.hpp"

namespace lockstep::testing::learned_test {
namespace {

/// One folder of the reference data on one device.
class Published : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override { REQUIRE_REFERENCE("learned"); }

  Model model() const {
    return parse_deck(fmt::format("{{units: metal, system: {{file: structure.xyz}}, forces: [{}]}}",
                                  YAML::Dump(YAML::LoadFile(folder / "expected.yaml")["entry"])),
                      folder / "deck.yaml")
        .model;
  }

  void expect_like_oracle(const Evaluation& result, double in_energy, double in_force) const {
    const YAML::Node expected = YAML::LoadFile(folder / "expected.yaml");
    const auto energy = expected["energy"].as<double>();
    const Mat3& w = result.totals.virial;
    EXPECT_NEAR(result.totals.energies.at(0), energy, in_energy * std::abs(energy));
    EXPECT_NEAR(w[0].x + w[1].y + w[2].z, expected["virial"].as<double>(),
                in_energy * std::abs(energy));
    const std::vector<Vec3> forces = read_forces(folder / "forces.txt");
    ASSERT_EQ(forces.size(), result.atoms.forces.size());
    EXPECT_LT(relative_error(result.atoms.forces, forces), in_force);
  }

  const std::filesystem::path folder = reference_path("learned") / std::get<0>(GetParam());
};
class PublishedInDoubles : public Published {};

auto every_case_on(const std::vector<std::string>& devices) {
  return ::testing::Combine(
      ::testing::Values("ace-copper", "ace-made-distance", "ace-ybco", "ace-ybco-close", "nep-89",
                        "nep-batio3", "nep-carbon", "nep-made-flexible", "nep-made-nep5",
                        "nep-made-typewise", "nep-pbte", "nep-unep"),
      ::testing::ValuesIn(devices));
}
std::string case_name(const ::testing::TestParamInfo<Published::ParamType>& instance) {
  return test_name(std::get<1>(instance.param) + '_' + std::get<0>(instance.param));
}
INSTANTIATE_TEST_SUITE_P(On, Published, every_case_on(unlimited_device_names()), case_name);
INSTANTIATE_TEST_SUITE_P(On, PublishedInDoubles, every_case_on({"cpu_0"}), case_name);

TEST_P(PublishedInDoubles, MatchesItsOwnProgram) {
  expect_like_oracle(reference::evaluate(model()), 1e-7, 1e-6);
}

TEST_P(Published, MatchesItsOwnProgramWithOneResult) {
  Device& device = device_named(std::get<1>(GetParam()));
  // The terms of this model cancel by five digits.
  const bool cancels = std::get<0>(GetParam()) == "ace-copper";
  const Model own = model();
  expect_like_oracle(TimeLoop(device, own).evaluate(), cancels ? 2e-4 : 1e-5,
                     cancels ? 3e-4 : 1e-5);
  expect_sums_of_all_pairs(device, own);
}

/// Some atoms of two or three elements, in a tilted box.
Model random_model(Random& random, const std::string& type) {
  Model model =
      deck_around_file(
          "model", type == "nep" ? random_nep(random) : random_ace(random),
          fmt::format(
              "{{units: metal, system: {{lattice: {{type: sc, constant: 3, cells: [4, 4, 4], "
              "species: {{Zr: 0.4, grip: 0.3, O: 0.3}}}}, masses: {{grip: 5}}}}, forces: [{{type: "
              "{}, ",
              type),
          random() % 2 == 0 ? ", elements: {grip: Fe}}]}" : ", elements: {grip: O}}]}")
          .model;
  model.system.box = random_box(random, 10.2, 13, true);
  model.system.atoms.clear();
  scatter_atoms(random, model.system, 45, {}, uniform(random, 4, 9), 1.6);
  return model;
}

TEST(RandomModels, HaveTheForcesAndTheVirialOfFiniteDifferences) {
  for_random_seeds(20, [](Random& random) {
    for (const char* type : {"nep", "ace"}) {
      SCOPED_TRACE(type);
      const Model model = random_model(random, type);
      const Evaluation ours = TimeLoop(cpu(), model).evaluate(), exact = reference::evaluate(model);
      EXPECT_LT(relative_error(ours.atoms.forces, exact.atoms.forces), 1e-5);
      for (std::size_t id = 0; id < ours.atoms.energies.size(); ++id)
        EXPECT_NEAR(ours.atoms.energies[id], exact.atoms.energies[id],
                    1e-5 * (3 + std::abs(exact.atoms.energies[id])));
      expect_finite_differences(random, model, ours);
    }
  });
}

class LearnedModels : public OnEachDevice {};
RUN_ON_MAIN_DEVICES(LearnedModels);

TEST_P(LearnedModels, OfRandomSizesGiveTheSumsOfTheCpu) {
  // A GPU compiles each.
  const int count = device().info().backend == Backend::cpu ? 10
                    : tries_variants(GetParam())            ? 3
                                                            : 1;
  for_random_seeds(count, [](Random& random) {
    for (const char* type : {"nep", "ace"})
      expect_sums_of_all_pairs(device(), random_model(random, type));
  });
}

TEST_P(LearnedModels, MakeRoomForAtomsThatCrowd) {
  Model model = test_model("learned", {"system.replicate=[3, 3, 1]", "run=[]"});
  Random random(1);
  model.system.atoms.clear();
  scatter_atoms(random, model.system, 200, model.system.box.vectors()[2] / 2, 4, 1.1);
  expect_sums_of_all_pairs(device(), model);
}

TEST(LearnedUnits, AreConvertedFromElectronvolts) {
  const auto energy_in = [](const std::string& units) {
    const Model model = test_model("expansion", {"units=" + units, "run=[]"});
    return TimeLoop(cpu(), model).thermo().potential;
  };
  EXPECT_NEAR(energy_in("real") / energy_in("metal"), 23.060548, 1e-4);
}

}  // namespace
}  // namespace lockstep::testing::learned_test
