#include "engine/tuning_memory.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/version.hpp"

namespace lockstep {
namespace {

std::string kind_of_work(const DeviceInfo& device, std::span<const Model* const> models) {
  const Model& model = *models.front();
  const auto bucket = [](double value) {
    return std::lround(2 * std::log2(std::max(value, 1e-30)));
  };
  const auto atoms = static_cast<double>(model.atom_count());
  const double cutoff = model.force_field.longest_cutoff();
  return fmt::format(
      "tuning {} {} {} {} {}: {} x {} atoms, {} near, {} species, {}, {}, step {}", version(),
      name_of(device.backend), device.name, device.driver, device.compute_units, models.size(),
      bucket(atoms), bucket(atoms * cutoff * cutoff * cutoff / model.system.box.volume()),
      std::min<std::size_t>(model.system.species.size(), 3), model.force_field.kinds(),
      model.system.box.tilted(), bucket(model.stages.empty() ? 0 : model.stages.front().timestep));
}

bool leaves_all_free(const Performance& p) {
  return p.tune && p.neighbor_list && !p.skin && !p.tile_atoms && !p.threads_per_atom &&
         !p.group_size && !p.cells_per_radius && !p.triples;
}

}  // namespace

TuningMemory::TuningMemory(const DeviceInfo& device, std::span<const Model* const> models)
    : entry_(kind_of_work(device, models)),
      cutoff_(models.front()->force_field.longest_cutoff()),
      free_(leaves_all_free(models.front()->performance)),
      start_(default_tuning(device, models)) {
  std::istringstream text(free_ ? entry_.read().value_or("") : "");
  Tuning stored;
  if (text >> stored.skin >> stored.tile_atoms >> stored.threads_per_atom >> stored.group_size >>
      stored.cells_per_radius >> stored.triples >> settled_) {
    stored.skin *= cutoff_;
    start_ = stored;
  }
}

void TuningMemory::remember(const Tuning& tuning, bool settled) const {
  if (!free_ || tuning.skin == 0) return;
  entry_.write(fmt::format("{} {} {} {} {} {:d} {:d}\n", tuning.skin / cutoff_, tuning.tile_atoms,
                           tuning.threads_per_atom, tuning.group_size, tuning.cells_per_radius,
                           tuning.triples, settled || settled_));
}

}  // namespace lockstep
