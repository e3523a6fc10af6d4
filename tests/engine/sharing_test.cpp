// Runs that share launches, and ranks that share a run, give what a run gives alone.
#include <fmt/format.h>

#include <set>

#include "core/hash.hpp"
#include "deck/outline.hpp"
#include "formats/thermo/thermo_csv.hpp"
#include "parallel/split_domain.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"
#include "support/ranks.hpp"

namespace lockstep::testing::sharing_test {
namespace {

/// All that a run puts out, as text.
struct Transcript : Observer {
  explicit Transcript(const Model& model, bool with_frames = true)
      : columns(model.output.thermo.value_or(ThermoOutput{})), framed(with_frames) {}

  void thermo(const Thermo& row) override { text += thermo_line(columns, row); }
  void warning(const std::string& words) override { text += words + '\n'; }
  void minimized(u32 iterations, double force) override {
    text += fmt::format("{} {}\n", iterations, force);
  }
  void frame(PendingFrame&& pending) override {
    if (!framed) return;
    const Frame whole = pending();
    const auto hash = [](const auto& values) {
      return hash_text(
          {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()});
    };
    text += fmt::format("frame {} {:x} {:x} {:x} {:x}\n", whole.time,
                        state_hash(whole.system, whole.step, 0), hash(whole.results.forces),
                        hash(whole.results.energies), hash(whole.results.virials));
  }

  ThermoOutput columns;
  bool framed;
  std::string text;
};

std::string transcript_of(Device& device, const Model& model, Domain& domain = Domain::whole()) {
  Transcript transcript(model, domain.role() != kernel::ROLE_OTHER);
  TimeLoop simulation(device, model, domain);
  simulation.run(transcript);
  return transcript.text + hexadecimal(simulation.hash());
}

std::vector<std::tuple<std::string, std::string>> decks_and_devices(bool over_ranks) {
  std::set<std::string> decks = {"alloy",   "carbide",  "copper",  "expansion",
                                 "learned", "push-off", "silicon", "stages"};
  for (const auto& file : std::filesystem::directory_iterator(source_path("tests/decks/protocols")))
    decks.insert(file.path().stem());
  if (over_ranks) decks.insert({"angular", "heated-rod", "langevin", "meam", "mixture"});
  if (over_ranks) decks.erase("vacuum");  // Ranks need a cutoff.
  std::vector<std::tuple<std::string, std::string>> cases;
  // The totals of all replicas are one buffer, which the limited device has no room for.
  for (const std::string& device : over_ranks ? main_device_names() : unlimited_device_names()) {
    // The CPU's other instruction sets differ only in what the golden hashes cover.
    if (device.starts_with("cpu") && device != "cpu_0" && !long_checks()) continue;
    for (const std::string& deck : decks) {
      if (tries_variants(device) || deck == "barostat" || deck == "brine")
        cases.emplace_back(deck, device);
    }
  }
  return cases;
}

class Sharing : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  static Device& device() { return device_named(std::get<1>(GetParam())); }
  static Model model(const std::string& setting) { return deck(setting, false).model; }
  static Deck deck(const std::string& setting, bool over_ranks) {
    std::string name = std::get<0>(GetParam());
    if (!exists(source_path("tests/decks/" + name + ".yaml"))) name = "protocols/" + name;
    std::vector<std::string> settings = {setting,
                                         "output.trajectory={every: 17, fields: [force, energy]}"};
    if (name == "heated-rod") settings.emplace_back("run.0.steps=200");
    // Ranks cannot search for the nearest image.
    if (name == "protocols/beads" && over_ranks) settings.emplace_back("forces.0.cutoff=7");
    Deck read = read_deck(source_path("tests/decks/" + name + ".yaml"), settings);
    if (auto& trajectory = read.model.output.trajectory)
      trajectory->stress = !read.model.force_field.has_mesh() && !read.model.rigid();
    return read;
  }
};

class SharingTheBox : public Sharing {};

std::string case_name(const ::testing::TestParamInfo<Sharing::ParamType>& instance) {
  return test_name(std::get<1>(instance.param) + '_' + std::get<0>(instance.param));
}

INSTANTIATE_TEST_SUITE_P(On, Sharing, ::testing::ValuesIn(decks_and_devices(false)), case_name);
INSTANTIATE_TEST_SUITE_P(On, SharingTheBox, ::testing::ValuesIn(decks_and_devices(true)),
                         case_name);

TEST_P(Sharing, LaunchesChangesNoRun) {
  std::vector<Model> models = {model("seed=1"), model("seed=2"), model("seed=3")};
  // So their couplings fall on other steps.
  for (Stage& stage : models[1].stages) {
    for (Thermostat& thermostat : stage.thermostats) thermostat.tau *= 0.3;
    if (stage.barostat) stage.barostat->every += 2;
  }
  for (Stage& stage : models[2].stages) stage.timestep *= 0.9;
  struct All : Observer {
    Observer& of(u32 replica) override { return each[replica]; }
    std::vector<Transcript> each;
  } all;
  std::vector<StageCursor> cursors;
  for (const Model& one : models) {
    ASSERT_EQ(launch_key(one), launch_key(models[0]));
    cursors.emplace_back(one);
    all.each.emplace_back(one);
  }
  TimeLoop simulation(device(), cursors);
  simulation.run(all);
  const std::vector<System> systems = simulation.systems();
  for (std::size_t n = 0; n < models.size(); ++n) {
    EXPECT_EQ(
        all.each[n].text + hexadecimal(state_hash(systems[n], simulation.step(), models[n].seed)),
        transcript_of(cpu(), models[n]))
        << n;
  }
}

// The first rank has the device and the deck. The others have a CPU and the deck's outline.
TEST_P(SharingTheBox, ChangesNothing) {
  const bool variants = tries_variants(std::get<1>(GetParam()));
  for (const u32 ranks : long_checks() ? std::vector<u32>{2, 3, 4, 5, 8} : std::vector<u32>{2, 5}) {
    const Deck whole = deck(!variants        ? "seed=1"
                            : ranks % 2 == 0 ? "performance.tile_atoms=20"
                                             : "performance.tile_atoms=0",
                            true);
    const Deck outline = deck_from_outline(outline_of(whole));
    ASSERT_TRUE(outline.model.system.atoms.empty());

    const std::string expected = transcript_of(cpu(), whole.model);
    run_ranks(device(), ranks, [&](Device& own, Transport& transport) {
      const Model& model = (transport.rank() == 0 ? whole : outline).model;
      SplitDomain domain(own, transport, model.system);
      const std::string found = transcript_of(own, model, domain);
      if (transport.rank() == 0) {
        EXPECT_EQ(found, expected) << ranks;
      }
    });
    if (!variants && !long_checks()) break;
  }
}

}  // namespace
}  // namespace lockstep::testing::sharing_test
