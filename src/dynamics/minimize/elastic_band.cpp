#include "dynamics/minimize/elastic_band.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

ElasticBand::ElasticBand(DynamicsState& dynamics, const Program& program,
                         std::span<const System> systems, std::span<Fire> fires)
    : dynamics_(dynamics),
      path_(dynamics.state.forces.size()),
      device_path_(dynamics.state.device, path_.size()),
      sum_(dynamics.state.device, program, "sum_band"),
      aim_(dynamics.state.device, program, "aim_band", 1),
      nudge_(dynamics.state.device, program, "nudge_band"),
      follow_(dynamics.state.device, program, "follow_band") {
  std::map<u32, std::vector<u32>> bands;
  for (u32 replica = 0; replica < systems.size(); ++replica) {
    const ReplicaDynamics& own = dynamics.replicas[replica];
    const Band band = own.stage.band.value_or(Band{});
    std::vector<u32>& images =
        bands.try_emplace(own.setting.ladder, band.images, NEVER).first->second;
    images.at(band.image) = replica;
  }
  for (const auto& [ladder, images] : bands) {
    if (const auto absent = std::ranges::find(images, NEVER); absent != images.end())
      throw InstabilityError(fmt::format("a band needs all of its images side by side, as "
                                         "'lockstep run' has them, and image {} is not there",
                                         absent - images.begin()),
                             std::ranges::min(images));
    link(images, systems, fires);
  }
}

void ElasticBand::link(std::span<const u32> replicas, std::span<const System> systems,
                       std::span<Fire> fires) {
  using portable::to_float;
  const DeviceState& state = dynamics_.state;
  const UnitSystem& units = state.units;
  // Below this force, the highest image is near enough to the saddle point to climb.
  const double rough =
      (units.reduced() ? 1 : units.convert(0.1, "eV", Dimension::energy)) / units.force_quantum;
  std::vector<Vec3> displacements(state.system_atoms);
  for (std::size_t image = 0; image < replicas.size(); ++image) {
    const u32 replica = replicas[image];
    const Band band = dynamics_.replicas[replica].stage.band.value_or(Band{});
    Fire& fire = fires[replica];
    fire.band = {.first = replicas.front(),
                 .previous = image > 0 ? replicas[image - 1] : NEVER,
                 .next = image + 1 < replicas.size() ? replicas[image + 1] : NEVER,
                 .climb = band.climbs ? kernel::host::CLIMBS_LATER : kernel::host::CLIMBS_NEVER,
                 .spring = to_float(band.spring / units.force_quantum),
                 .last_tolerance2 = fire.tolerance2};
    if (band.climbs) fire.tolerance2 = std::max(fire.tolerance2, to_float(rough * rough));
    for (std::size_t id = 0; image > 0 && id < displacements.size(); ++id) {
      const System& previous = systems[replicas[image - 1]];
      displacements[id] += previous.box.to_engine(way_between(previous, systems[replica], id));
      const auto [x, y, z] = displacements[id];
      path_[u64{replica} * state.slots + id] = {to_float(x), to_float(y), to_float(z), 0};
    }
  }
}

void ElasticBand::nudge(const Buffer<Fire>& fires) const {
  Tally& tally = dynamics_.tally;
  const u32 items = dynamics_.summing_items();
  dynamics_.launch(sum_, items, fires, device_path_, tally.total_count(), items);
  tally.collect(0);
  aim_(1, dynamics_.state.replica_count(), dynamics_.records, fires, tally.samples(),
       tally.total_count(), tally.first_quantity());
  dynamics_.launch(nudge_, dynamics_.state.atoms, fires, device_path_);
}

}  // namespace lockstep
