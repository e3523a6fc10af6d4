#include "engine/comparison.hpp"

#include <cstring>

#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::comparison_test {
namespace {

/// Another device, but for one wrong bit in the coefficients of unlike pairs of two species.
class FaultyDevice final : public Device {
 public:
  explicit FaultyDevice(Device& sound) : Device(sound.info()), sound_(sound) {}

  void copy(void* from, void* to, std::size_t bytes) override { sound_.copy(from, to, bytes); }
  void clear(void* memory, std::size_t bytes) override { sound_.clear(memory, bytes); }
  EntryPoint load(const Program& program, const std::string& kernel) override {
    return sound_.load(program, kernel);
  }

 private:
  Handle try_allocate(std::size_t bytes) override { return sound_.allocate(bytes); }
  void read(void* memory, std::span<std::byte> bytes) override { sound_.download(memory, bytes); }
  void finish() override { sound_.wait(); }
  void enqueue(const EntryPoint& kernel, Grid grid, std::span<const Argument> arguments) override {
    sound_.launch(kernel, grid, arguments);
  }

  void write(void* memory, std::span<const std::byte> bytes) override {
    std::array<kernel::PairRow, 4> table{};
    if (bytes.size() != sizeof(table)) return sound_.upload(memory, bytes);
    std::memcpy(table.data(), bytes.data(), sizeof(table));
    for (const std::size_t row : {1, 2}) {
      for (float& value : table[row].potential)
        value = std::bit_cast<float>(std::bit_cast<u32>(value) ^ 1 << 16);
    }
    sound_.upload(memory, std::as_bytes(std::span(table)));
  }

  Device& sound_;
};

class Comparison : public OnEachDevice {};
RUN_ON_EACH_DEVICE(Comparison);

TEST_P(Comparison, NamesTheFirstStepAndAtomOfAFault) {
  // Atoms 5 and 9 are 10.0025 apart and close in by 0.01 a step, so step 751 brings them
  // within 2.5.
  System system{Box::orthogonal({40, 40, 40}), {"A", "B"}, {}};
  for (int id = 0; id < 8; ++id)
    system.atoms.push_back({.position = system.box.locate({0, 4.0 * id, 0})});
  system.atoms.push_back(
      {.position = system.box.locate({10.0025, 16, 0}), .velocity = {-1, 0, 0}, .species = 1});
  Random random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Model model = model_of(random, system);
  for (PairParameters& pair : pairs_of(model)) pair.cutoff = 2.5;
  model.stages = {{.name = "flight", .steps = 900, .timestep = 0.01}};

  FaultyDevice faulty(device());
  const std::vector<Verdict> verdicts =
      compare_devices(std::array<Device*, 3>{&cpu(), &faulty, &device()}, model, most_steps);
  const Difference difference = verdicts[1].difference.value_or(Difference{});
  EXPECT_EQ(difference.step, 751u);
  EXPECT_EQ(difference.atom, 4u);
  EXPECT_EQ(difference.what, "the force on atom 5 (A)");
  EXPECT_TRUE(difference.repeatable);
  EXPECT_FALSE(verdicts[2].difference);
  EXPECT_EQ(verdicts[2].step, 900u);
  EXPECT_EQ(verdicts[2].hash, std::stoull(run_model(cpu(), model).hash, nullptr, 16));
}

}  // namespace
}  // namespace lockstep::testing::comparison_test
