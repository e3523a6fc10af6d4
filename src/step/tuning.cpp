#include "step/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep {
namespace {

// A little under a power of two, so that few tiles need a second pass of their team.
constexpr u32 smallest_tile = 30;
constexpr u32 usual_tile = 240;

}  // namespace

std::string describe(const Tuning& tuning, Backend backend) {
  if (!tuning.listed) return "{neighbor_list: false}";
  const std::string shape =
      backend == Backend::cpu
          ? ""
          : fmt::format(", tile_atoms: {}, threads_per_atom: {}, group_size: {}", tuning.tile_atoms,
                        tuning.threads_per_atom, tuning.group_size);
  return fmt::format("{{skin: {:.3g}, cells_per_radius: {}{}}}", tuning.skin,
                     tuning.cells_per_radius, shape);
}

Tuning default_tuning(const DeviceInfo& device, std::span<const Model* const> models) {
  const Model& model = *models.front();
  const u64 atoms = model.system.atoms.size() * models.size();
  const double spacing =
      std::cbrt(model.system.box.volume() / static_cast<double>(model.system.atoms.size()));
  Tuning tuning{.skin = std::min(0.2 * model.force_field.longest_cutoff(), 0.6 * spacing),
                .cells_per_radius = device.backend == Backend::cpu ? 1u : 2u};
  if (device.gpu) {
    // A small system needs small tiles and several threads for each atom to fill a GPU.
    const u64 per_unit = std::max<u64>(1, atoms / device.compute_units);
    u32 tile_atoms = usual_tile;
    while (tile_atoms > smallest_tile && 2 * u64{tile_atoms} > per_unit) tile_atoms /= 2;
    tuning = with_tiles(tuning, tile_atoms,
                        static_cast<u32>(std::bit_floor(std::clamp<u64>(1024 / per_unit, 1, 8))));
  }
  return overridden(tuning, model.performance, device.backend);
}

Tuning overridden(Tuning tuning, const Performance& wanted, Backend backend) {
  tuning.listed = wanted.neighbor_list;
  tuning.skin = wanted.skin.value_or(tuning.skin);
  tuning.cells_per_radius = wanted.cells_per_radius.value_or(tuning.cells_per_radius);
  if (backend == Backend::cpu) return tuning;
  if (wanted.tile_atoms.value_or(tuning.tile_atoms) != tuning.tile_atoms ||
      wanted.threads_per_atom.value_or(tuning.threads_per_atom) != tuning.threads_per_atom) {
    tuning = with_tiles(tuning, wanted.tile_atoms.value_or(tuning.tile_atoms),
                        wanted.threads_per_atom.value_or(tuning.threads_per_atom));
  }
  tuning.group_size = wanted.group_size.value_or(tuning.group_size);
  return tuning;
}

Tuning with_tiles(Tuning tuning, u32 tile_atoms, u32 threads_per_atom) {
  tuning.tile_atoms = tile_atoms;
  tuning.threads_per_atom = threads_per_atom;
  tuning.group_size =
      tile_atoms == 0 ? 128 : std::clamp(std::bit_ceil(tile_atoms) * threads_per_atom, 32u, 1024u);
  return tuning;
}

Tuning with_smaller_tiles(const Tuning& tuning) {
  return with_tiles(tuning, tuning.tile_atoms / 2 >= smallest_tile ? tuning.tile_atoms / 2 : 0,
                    tuning.threads_per_atom);
}

}  // namespace lockstep
