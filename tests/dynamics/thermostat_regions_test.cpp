// Thermostats that act on a region of space, or along some axes.
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::thermostat_regions_test {
namespace {

const std::string ideal_gas = "forces.0.coefficients.Ar.epsilon=0";

TEST(RegionThermostat, ActsOnJustTheAtomsInItsRegionAcrossFacesAndStrains) {
  // The box is 8.4 wide, and is stretched by half along x before the step.
  const Model model = test_model(
      "nve", {ideal_gas, "system.velocities.temperature=0",
              "run=[{deform: {x: {strain: 0.5}}}, {steps: 1, timestep: 0.001, thermostat: {type: "
              "langevin, "
              "temperature: 1, tau: 0.1, region: {sphere: {center: [8, 0.1, 4], radius: 2.1}}}}]"});
  const System end = final_system(cpu(), model);
  const FixedPosition center = model.system.box.locate({8, 0.1, 4});
  int inside = 0;
  for (std::size_t id = 0; id < end.atoms.size(); ++id) {
    const bool within =
        norm(model.system.box.separation(model.system.atoms[id].position, center)) < 2.1;
    inside += within ? 1 : 0;
    EXPECT_EQ(norm(end.velocity_of(end.atoms[id])) > 0, within) << id;
  }
  EXPECT_GT(inside, 20);
}

TEST(RegionThermostat, PassesHeatFromTheHotBathToTheColdOne) {
  const std::vector<Thermo> rows =
      run_model(cpu(), test_model("nve", {"forces.0.truncation=force-shift",
                                          "run=[{steps: 3000, timestep: 0.004, thermostat: ["
                                          "{type: langevin, name: hot, temperature: 1.6, tau: 0.2, "
                                          "region: {block: {z: [0, 1.5]}}}, "
                                          "{type: langevin, name: cold, temperature: 0.8, tau: "
                                          "0.2, region: {block: {z: [4.2, 5.7]}}}]}]"}))
          .rows;
  const Thermo& last = rows.back();
  EXPECT_GT(last.column("heat_hot"), 1000);
  EXPECT_LT(last.column("heat_cold"), -500);
  EXPECT_DOUBLE_EQ(last.column("heat"), last.column("heat_hot") + last.column("heat_cold"));
  EXPECT_NEAR(last.column("conserved"), rows.front().column("conserved"), 2);
}

TEST(ThermostatAxes, HoldTheirTemperatureAndLeaveTheOtherAxisAlone) {
  for (const std::string type : {"langevin", "bussi", "nose-hoover"}) {
    const Model model = test_model("nve", {ideal_gas, "output.thermo.every=10",
                                           "run=[{steps: 3000, timestep: 0.005, thermostat: "
                                           "{temperature: 3, tau: 0.1, axes: [y, z], type: " +
                                               type + "}}]"});
    const std::vector<Thermo> rows = run_model(cpu(), model).rows;
    double sum = 0;
    for (const Thermo& row : std::span(rows).last(250)) {
      EXPECT_EQ(row.column("pxx"), rows.front().column("pxx")) << type;
      sum += (row.column("pyy") + row.column("pzz")) * row.volume / (2 * 500);
    }
    EXPECT_NEAR(sum / 250, 3, 0.05) << type;
  }
}

TEST(RegionThermostat, IsRefusedWithTheCause) {
  const std::string keys = "temperature: 1, tau: 1, region: {block: {x: [0, 2]}}";
  for (const auto& one : std::vector<std::pair<std::string, std::string>>{
           {"{type: bussi, " + keys + "}", "Use the type langevin"},
           {"[{type: langevin, " + keys + "}, {type: bussi, temperature: 1, tau: 1}]",
            "unless both have a region"},
           {"{type: langevin, name: all, " + keys + "}", "two meanings"},
           {"{type: langevin, temperature: 1, tau: 1, region: {sphere: {radius: 2}}}", "center"}}) {
    EXPECT_THAT([&] { test_model("nve", {"run.0.thermostat=" + one.first}); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(one.second)));
  }
}

}  // namespace
}  // namespace lockstep::testing::thermostat_regions_test
