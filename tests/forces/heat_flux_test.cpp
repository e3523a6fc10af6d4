// The heat flux, against its definition.
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::heat_flux_test {
namespace {

const std::string with_flux =
    "output={thermo: {every: 10, columns: [heat_flux_x, heat_flux_y, heat_flux_z]}}";

/// The sum of each atom's place times its energy, once all have moved freely for a short time.
Vec3 energy_moment(Model model, const std::vector<Vec3>& forces, double time) {
  System& system = model.system;
  std::vector<Vec3> places;
  for (Atom& atom : system.atoms) {
    system.shift(atom.position, time * system.velocity_of(atom));
    places.push_back(system.place_of(atom));
  }
  const std::vector<double> energies = reference::evaluate(model).atoms.energies;
  Vec3 moment;
  for (std::size_t id = 0; id < places.size(); ++id) {
    const Vec3 v = system.velocity_of(system.atoms[id]);
    const double kinetic = model.units.energy_per_mv2 * system.atoms[id].mass * dot(v, v) / 2;
    moment += (energies[id] + kinetic + time * dot(forces[id], v)) * places[id];
  }
  return moment;
}

TEST(HeatFlux, OfAClusterIsTheRateAtWhichItsEnergyMoves) {
  for (const char* deck :
       {"nve", "alloy", "copper", "carbide", "silicon", "learned", "meam", "angular"}) {
    Model model =
        test_model(deck, {with_flux, "system.periodic=[false, false, false]",
                          "system.lattice.cells=[3, 3, 3]", "run=[{steps: 30, timestep: 0.001}]"});
    model.system = final_system(cpu(), model);
    model.system.stages_begun = 0;
    constexpr double time = 1e-5;
    const std::vector<Vec3> forces = reference::evaluate(model).atoms.forces;
    const Vec3 rate =
        (energy_moment(model, forces, time) - energy_moment(model, forces, -time)) / (2 * time);
    EXPECT_LT(norm(TimeLoop(cpu(), model).thermo().heat_flux - rate), 1e-3 * norm(rate)) << deck;
  }
}

class HeatFluxes : public OnEachDevice {};
RUN_ON_MAIN_DEVICES(HeatFluxes);

TEST_P(HeatFluxes, HaveTheSameBitsAndLeaveTheRunAlone) {
  for (const char* deck : {"alloy", "carbide", "learned", "meam"}) {
    const Record record = run_model(device(), test_model(deck, {with_flux}));
    EXPECT_EQ(record.hash, run_model(cpu(), test_model(deck)).hash) << deck;
    EXPECT_EQ(
        record.csv,
        run_model(cpu(), test_model(deck, {with_flux, "performance={neighbor_list: false}"})).csv)
        << deck;
    EXPECT_NE(record.rows.back().heat_flux, Vec3{}) << deck;
  }
}

// Each bath is one layer of atoms, so the heat goes a known distance. The ends are frozen, because
// a drift of the whole rod would carry its cohesive energy.
TEST(HeatFlux, CarriesWhatTheThermostatsPutIn) {
  const Model model = test_model("heated-rod");
  const std::vector<Thermo> all = run_model(cpu(), model).rows;
  const std::span rows = std::span(all).last(20000);
  double flux = 0;
  for (const Thermo& row : rows) flux += row.heat_flux.z / static_cast<double>(rows.size());
  const auto passed = [](const Thermo& row) {
    return (row.column("heat_hot") - row.column("heat_cold")) / 2;
  };
  const double power =
      (passed(rows.back()) - passed(rows.front())) / (rows.back().time - rows.front().time);
  EXPECT_NEAR(flux / (power * (57.7 - 4.75)), 1, 0.04);
}

TEST(HeatFlux, IsRefusedWhereItWouldBeIncomplete) {
  for (const auto& [deck, cause] :
       {std::pair{"protocols/brine", "PME"}, {"protocols/polymer", "'angle'"}}) {
    const auto attempt = [deck = deck] { test_model(deck, {with_flux}); };
    EXPECT_THAT(attempt, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace lockstep::testing::heat_flux_test
