// The promise, for each deck of tests/decks/protocols.
#include <unistd.h>

#include <set>

#include "core/hash.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/thermo/thermo_csv.hpp"
#include "model/stage_start.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::protocol_bits_test {
namespace {

struct Golden {
  std::string state;
  std::string csv;  ///< A hash of the lines of thermo.csv.
};

// They change only with the arithmetic version.
const std::map<std::string, Golden> golden = {
    {"alchemy", {"b417e6be6e841d37", "013fc68b1484e79c"}},
    {"amines", {"c790f6fd14587ac5", "3c491c1daccc1a0f"}},
    {"barostat", {"678930aedf1931cf", "918af24f7a40c537"}},
    {"beads", {"a9ca8390b1366946", "f0f6d286f72267f5"}},
    {"biases", {"2f45941635e0d7be", "f0d39417547c7d0f"}},
    {"brine", {"8af4290db6ff8f5e", "65812ce6b27ed4af"}},
    {"cascade", {"462ed318d1c6b11d", "8622726ec2b4bba5"}},
    {"deform", {"430c20476f1094bb", "f1ac349977e6d53b"}},
    {"droplet", {"974e5f113518e552", "5fcbdd12ac9d2b21"}},
    {"film", {"d4f3e2bb73d03b77", "c38578ba7949d437"}},
    {"groups", {"3a5b1c196ca445a3", "b5834d285338518d"}},
    {"indenter", {"fd5dcc1fc29338b8", "ff03c2b3865e98bf"}},
    {"metal", {"c22976f1a4c341af", "e30dc5dcc5757b2c"}},
    {"minimize", {"1b49c7960e2cb50b", "a6ca402f118e49ef"}},
    {"plane", {"9bc9b4241295de82", "324b627a35ad3bd4"}},
    {"polymer", {"fa0f5d76cd2b0524", "2494f137c50f67ce"}},
    {"regions", {"5dd3ecf7da71e9c2", "37b0789e39c45ea2"}},
    {"swaps", {"85d357ad24011d6a", "5d55e8f8e1257a2d"}},
    {"switching", {"2693a36ca41abfc4", "f1bc264f471106dd"}},
    {"thermostats", {"d8daef9dc90d2c39", "6ea336739de48520"}},
    {"vacuum", {"18bde26d1e8e8794", "6e34dc40177a745f"}},
    {"walls", {"894595017f61ef5e", "d278d169f343389d"}},
    {"wire", {"05a17438616b5ecd", "1ed1bd6dfe5a2cf9"}},
};

/// Between them, three decks have nearly every kernel.
std::vector<std::tuple<std::string, std::string>> decks_and_devices() {
  const std::set<std::string> always = {"barostat", "brine", "walls"};
  std::set<std::tuple<std::string, std::string>> cases;
  for (const auto& file :
       std::filesystem::directory_iterator(source_path("tests/decks/protocols"))) {
    for (const std::string& device : main_device_names()) {
      if (tries_variants(device) || always.contains(file.path().stem()))
        cases.emplace(file.path().stem(), device);
    }
  }
  return {cases.begin(), cases.end()};
}

System through_a_checkpoint(const System& system) {
  const std::filesystem::path path = ::testing::TempDir() + std::to_string(getpid()) + ".h5";
  write_checkpoint(path, {.system = system, .units = "lj"});
  System read = read_checkpoint(path).system;
  remove(path);
  read.topology = system.topology;
  return read;
}

class Protocols : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  static const std::string& deck() { return std::get<0>(GetParam()); }
  static Device& device() { return device_named(std::get<1>(GetParam())); }
  static Model model(const std::vector<std::string>& overrides = {}) {
    return test_model("protocols/" + deck(), overrides);
  }

  static void expect_golden(const Record& record) {
    EXPECT_EQ(record.hash, golden.at(deck()).state);
    EXPECT_EQ(hexadecimal(hash_text(record.csv)), golden.at(deck()).csv) << record.csv;
  }
};

INSTANTIATE_TEST_SUITE_P(On, Protocols, ::testing::ValuesIn(decks_and_devices()),
                         [](const auto& instance) {
                           return std::get<1>(instance.param) + '_' + std::get<0>(instance.param);
                         });

TEST_P(Protocols, GiveOneHashWithAnyListOrNone) {
  for (const char* performance :
       {"{}", "{neighbor_list: false}", "{skin: 0.1, tile_atoms: 0}", "{tile_atoms: 30}"}) {
    SCOPED_TRACE(performance);
    expect_golden(run_model(device(), model({std::string("performance=") + performance})));
    if (!tries_variants(std::get<1>(GetParam()))) break;
  }
}

// Without the columns, no heat or work is summed, and other kernels move the atoms.
TEST_P(Protocols, DoNotDependOnTheOutput) {
  for (const char* output :
       {"output.thermo=false", "output={thermo: {every: 1}, trajectory: {every: 7}}"}) {
    EXPECT_EQ(run_model(device(), model({output})).hash, golden.at(deck()).state) << output;
  }
}

// The parts alternate between the CPU and the device. They end on each border of two stages, just
// after it, and at random.
TEST_P(Protocols, ResumeExactly) {
  RowRecorder recorder;
  Model rest = model();
  Random random(1);
  std::vector<u64> stops = {rest.total_steps()};
  for (const Stage& stage : rest.stages) {
    if (stage.steps == 0) continue;
    for (const u64 offset : {u64{0}, u64{1}, 2 + random() % (stage.steps - 2)})
      stops.push_back(stage.first_step + offset);
  }
  std::ranges::sort(stops);

  Record record;
  for (std::size_t part = 0; part < stops.size(); ++part) {
    System reached = [&] {
      TimeLoop simulation(part % 2 == 0 ? cpu() : device(), rest);
      EXPECT_EQ(simulation.run(recorder, stops[part]), part + 1 == stops.size());
      record.hash = hexadecimal(simulation.hash());
      return through_a_checkpoint(simulation.system());
    }();
    rest.system = std::move(reached);
    rest.first_step = stops[part];
  }
  for (const Thermo& row : recorder.rows)
    record.csv += thermo_line(rest.output.thermo.value_or(ThermoOutput{}), row);
  expect_golden(record);
}

/// Looks at the device's counts at each step, from inside the batch.
class WatchingDomain : public Domain {
 public:
  void exchange(DeviceState& state) override { seen.push_back(state.device.traffic()); }
  std::vector<Traffic> seen;
};

TEST_P(Protocols, NeitherTransferNorWaitInsideABatch) {
  constexpr u32 steps = 12;
  const Model whole = model();
  WatchingDomain domain;
  Stepper stepper(device(), std::array{&whole}, domain,
                  TimeLoop(device(), whole).stepper().tuning());
  for (const Stage& stage : whole.stages) {
    if (stage.instant() && !stage.minimization) continue;
    System start = stepper.state().download().front();
    for (Atom& atom : start.atoms) atom.velocity = {};  // A descent leaves its own there.
    begin_stage(start, whole, stage);
    stepper.set_dynamics(0, stage);
    stepper.replace_atoms(std::array<const System*, 1>{&start});
    domain.seen.clear();
    if (stage.minimization) {
      stepper.descend(steps);
    } else {
      stepper.advance(steps, [](u64 step) { return step % 3 == 0; });
    }
    // The first try at the batch, which a replay may follow.
    ASSERT_GE(domain.seen.size(), steps);
    const Traffic& first = domain.seen[0];
    const Traffic& last = domain.seen[steps - 1];
    EXPECT_EQ(last.transfers, first.transfers) << stage.name;
    EXPECT_EQ(last.waits, first.waits) << stage.name;
    EXPECT_GE(last.launches, first.launches + steps - 1) << stage.name;
    if (stage.minimization) stepper.descend(200);  // The next stage needs the overlaps gone.
  }
}

}  // namespace
}  // namespace lockstep::testing::protocol_bits_test
