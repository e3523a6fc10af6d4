#include "step/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep {
namespace {

constexpr u32 smallest_tile = 16;
// Such tiles nearly always fit a team of 256.
constexpr u32 usual_tile = 224;

}  // namespace

std::string describe(const Tuning& tuning, Backend backend) {
  if (!tuning.listed) return "{neighbor_list: false}";
  std::string text = fmt::format("{{skin: {:.3g}", tuning.skin);
  if (backend != Backend::cpu)
    text += fmt::format(", cells_per_radius: {}, tile_atoms: {}, threads_per_atom: {}",
                        tuning.cells_per_radius, tuning.tile_atoms, tuning.threads_per_atom);
  if (backend != Backend::cpu && tuning.group_size > 0)
    text += fmt::format(", group_size: {}", tuning.group_size);
  return text + '}';
}

Tuning default_tuning(const DeviceInfo& device, std::span<const Model* const> models) {
  const Model& model = *models.front();
  const u64 atoms = model.system.atoms.size() * models.size();
  const bool native = device.backend == Backend::cpu;
  // On the CPU, most pairs in the skin sleep and cost next to nothing.
  const double cutoff = model.force_field.longest_cutoff();
  const double spacing =
      std::cbrt(model.system.box.volume() / static_cast<double>(model.system.atoms.size()));
  Tuning tuning{.skin = (native ? 1.2 : 1) * std::min(0.25 * cutoff, 0.48 * spacing)};
  if (device.gpu) {
    // With hundreds of neighbours, a tile is so few cells wide that thinner ones fit it better.
    if (cutoff > 3.5 * spacing) tuning.cells_per_radius = 3;
    // A small system needs small tiles and several threads for each atom to fill a GPU.
    const u64 per_unit = divide_up<u64>(atoms, device.compute_units);
    // Every compute unit should get the same number of tiles.
    const u64 tiles_per_unit = per_unit < 6 * smallest_tile
                                   ? 2
                                   : std::max<u64>(3, divide_up<u64>(per_unit, usual_tile + 16));
    tuning.tile_atoms =
        tiles_per_unit > 8
            ? usual_tile
            : std::max(smallest_tile, static_cast<u32>(divide_up(per_unit, tiles_per_unit)));
    if (tiles_per_unit == 2)
      tuning.skin *= 1.4;  // A rebuild is then mostly the latency of its launches.
    if (tiles_per_unit > 8) tuning.skin *= 0.85;
    tuning.threads_per_atom =
        static_cast<u32>(std::bit_floor(std::clamp<u64>(1024 / per_unit, 1, 8)));
  }
  return overridden(tuning, model.performance, device.backend);
}

Tuning overridden(Tuning tuning, const Performance& wanted, Backend backend) {
  tuning.listed = wanted.neighbor_list;
  tuning.skin = wanted.skin.value_or(tuning.skin);
  if (backend == Backend::cpu) return tuning;
  tuning.cells_per_radius = wanted.cells_per_radius.value_or(tuning.cells_per_radius);
  tuning.tile_atoms = wanted.tile_atoms.value_or(tuning.tile_atoms);
  tuning.threads_per_atom = wanted.threads_per_atom.value_or(tuning.threads_per_atom);
  tuning.group_size = wanted.group_size.value_or(tuning.group_size);
  return tuning;
}

Tuning with_group(Tuning tuning, double mean_tile_atoms) {
  if (tuning.group_size > 0) return tuning;
  const u32 team = round_up(
      static_cast<u32>(std::min(mean_tile_atoms + std::sqrt(mean_tile_atoms) + 1, 1024.0)), 32u);
  tuning.group_size =
      tuning.tile_atoms == 0 ? 128 : team * std::min(tuning.threads_per_atom, 1024 / team);
  if (tuning.tile_atoms > 0) tuning.threads_per_atom = tuning.group_size / team;
  return tuning;
}

Tuning with_smaller_tiles(Tuning tuning) {
  tuning.tile_atoms = tuning.tile_atoms * 2 / 3 >= smallest_tile ? tuning.tile_atoms * 2 / 3 : 0;
  return tuning;
}

}  // namespace lockstep
