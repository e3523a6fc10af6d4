// Times the list build, the forces and the integration apart, on the best device of each back end.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "deck/deck.hpp"
#include "device/registry.hpp"
#include "engine/time_loop.hpp"
#include "state/replica_record.hpp"

namespace lockstep {
namespace {

/// A liquid of 4,000 atoms, copied along each axis.
Model liquid(u32 copies) {
  static const Model melted = [] {
    Model model = parse_deck(R"(
units: lj
system:
  lattice: {type: fcc, density: 0.8442, cells: [10, 10, 10], species: Ar}
  velocities: {temperature: 1.44}
forces: [{type: lj, cutoff: 2.5, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run: [{steps: 1000, timestep: 0.005}]
output: {thermo: false, trajectory: false}
)",
                             "liquid")
                      .model;
    const std::unique_ptr<Device> device = open_device({Backend::cpu});
    Observer nobody;
    TimeLoop simulation(*device, model);
    simulation.run(nobody);
    model.system = simulation.system();
    return model;
  }();
  Model model = melted;
  model.system = replicated(model.system, {copies, copies, copies});
  return model;
}

/// The parts of a step, with a list that fits.
struct Parts {
  Parts(Device& device, const Model& model)
      : state(device, std::array{&model}, Domain::whole()),
        tally(state, model.force_field),
        forces(state, tally, model.force_field, std::array{&model}) {
    state.upload(std::array{&model.system});
    forces.select(0, false);
    lists = make_lists(state, forces.needs(), forces.cutoff(),
                       default_tuning(device.info(), std::array{&model}));
    plan.assign(forces.bind(lists), true);
    set_dynamics(state.records[0], model.units, model.system.box, model.stages[0]);
    for (;;) {
      state.send_records(0);
      lists.search->rebuild(0);
      const kernel::Flags flags = state.fetch_flags().front();
      if (flags.full_at == NEVER) break;
      if (lists.search->grow(flags)) throw std::runtime_error("the default tiles do not fit");
    }
  }

  DeviceState state;
  Tally tally;
  ForceSet forces;
  Lists lists;
  ForcePlan plan{state, tally};
  Integrator integrator{state, tally};
};

using Work = void (*)(Parts&);

// The positions never change places with the spare ones, so each launch does the same work.
const std::map<std::string, Work> works = {
    {"list_build", [](Parts& parts) { parts.lists.search->rebuild(0); }},
    {"forces", [](Parts& parts) { parts.plan.queue(0, 0); }},
    {"forces_and_tally", [](Parts& parts) { parts.plan.queue(kernel::TALLY, 0); }},
    {"integration",
     [](Parts& parts) { parts.integrator.move(kernel::FINISH_STEP | kernel::BEGIN_STEP, 0); }}};

void measure(benchmark::State& timing, Device* device, Work work) {
  constexpr int launches_per_wait = 10;
  const Model model = liquid(static_cast<u32>(timing.range(0)));
  Parts parts(*device, model);
  work(parts);
  device->wait();
  while (timing.KeepRunningBatch(launches_per_wait)) {
    for (int launch = 0; launch < launches_per_wait; ++launch) work(parts);
    device->wait();
  }
  timing.SetItemsProcessed(timing.iterations() * parts.state.atoms);
  timing.SetLabel(fmt::format("{} atoms on {}", parts.state.atoms, device->info().name));
}

}  // namespace
}  // namespace lockstep

// NOLINTNEXTLINE(bugprone-exception-escape): a failure may end a benchmark
int main(int count, char** words) {
  using namespace lockstep;
  benchmark::Initialize(&count, words);
  std::vector<std::unique_ptr<Device>> devices;
  for (const Backend backend : {Backend::cuda, Backend::opencl, Backend::cpu}) {
    if (find_devices(backend).devices.empty()) continue;
    Device* device = devices.emplace_back(open_device({backend})).get();
    for (const auto& [name, work] : works) {
      auto* entry = benchmark::RegisterBenchmark(
          fmt::format("{}/{}", name_of(backend), name).c_str(), measure, device, work);
      entry->ArgName("copies")->Arg(2)->UseRealTime()->Unit(benchmark::kMicrosecond);
      if (device->info().gpu) entry->Arg(6);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
