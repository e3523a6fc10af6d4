#include "state/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep {
namespace {

constexpr u32 smallest_tile = 16;
// Such tiles nearly always fit a team of 256.
constexpr u32 usual_tile = 224;
// With more, it no longer matters whether every compute unit gets the same number.
constexpr u32 few_tiles_per_unit = 8;
// What a compute unit holds of a kernel with 64 registers.
constexpr u32 resident_threads = 1024;

}  // namespace

std::string describe(const Tuning& tuning, Backend backend) {
  if (!tuning.listed) return "{neighbor_list: false}";
  std::string text = fmt::format("{{skin: {:.3g}", tuning.skin);
  if (backend != Backend::cpu)
    text += fmt::format(", cells_per_radius: {}, tile_atoms: {}, threads_per_atom: {}",
                        tuning.cells_per_radius, tuning.tile_atoms, tuning.threads_per_atom);
  if (backend != Backend::cpu && tuning.group_size > 0)
    text += fmt::format(", group_size: {}", tuning.group_size);
  if (!tuning.triples) text += ", triples: false";
  return text + '}';
}

Tuning default_tuning(const DeviceInfo& device, std::span<const Model* const> models, u32 ranks) {
  const Model& model = *models.front();
  const u64 atoms = divide_up<u64>(model.atom_count() * models.size(), ranks);
  const bool native = device.backend == Backend::cpu;
  // On the CPU, most pairs in the skin sleep and cost next to nothing.
  const double cutoff = model.force_field.longest_cutoff();
  const double spacing =
      std::cbrt(model.system.box.volume() / static_cast<double>(model.atom_count()));
  Tuning tuning{.skin = (native ? 1.2 : 1) * std::min(0.25 * cutoff, 0.48 * spacing)};
  // A hydrogen swings through much of the usual displacement limit in a few steps.
  const bool molecular = !model.units.reduced() && model.bonded();
  if (molecular) tuning.skin *= 1.6;
  if (device.gpu) {
    // A small system needs small tiles and several threads for each atom to fill a GPU.
    const u64 per_unit = divide_up<u64>(atoms, device.compute_units);
    // Every compute unit should get the same number of tiles.
    const u64 tiles_per_unit = per_unit < 6 * smallest_tile
                                   ? 2
                                   : std::max<u64>(3, divide_up<u64>(per_unit, usual_tile + 16));
    tuning.tile_atoms =
        tiles_per_unit > few_tiles_per_unit
            ? usual_tile
            : std::max(smallest_tile, static_cast<u32>(divide_up(per_unit, tiles_per_unit)));
    if (tiles_per_unit == 2)
      tuning.skin *= 1.4;  // A rebuild is then mostly the latency of its launches.
    // Among a million atoms, some hydrogen would outrun a thinner skin in every other batch.
    if (tiles_per_unit > few_tiles_per_unit && !molecular) tuning.skin *= 0.85;
    tuning.threads_per_atom =
        static_cast<u32>(std::bit_floor(std::clamp<u64>(1024 / per_unit, 1, 8)));
    if (cutoff > 3.5 * spacing) {
      // With hundreds of neighbours, a tile is so few cells wide that thinner ones fit it better.
      tuning.cells_per_radius = 3;
      tuning.threads_per_atom = std::max(tuning.threads_per_atom, 4u);
    }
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
  tuning.triples = wanted.triples.value_or(tuning.triples);
  tuning.group_size = wanted.group_size.value_or(tuning.group_size);
  return tuning;
}

Tuning with_row_group(Tuning tuning) {
  if (tuning.group_size == 0) tuning.group_size = 128;
  return tuning;
}

Tuning with_tile_group(Tuning tuning, const DeviceInfo& device, double mean_atoms,
                       double longest_row, u64 tiles) {
  if (tuning.group_size > 0) return tuning;
  const u32 team =
      round_up(static_cast<u32>(std::min(mean_atoms + std::sqrt(mean_atoms) + 1, 1024.0)), 32u);
  tuning.group_size = team * std::min(tuning.threads_per_atom, 1024 / team);
  const u64 per_unit = divide_up<u64>(tiles, device.compute_units);
  // OpenCL can then take several steps in a launch.
  if (device.backend == Backend::opencl && per_unit <= 4)
    tuning.group_size =
        std::min(tuning.group_size,
                 std::max(team, resident_threads / static_cast<u32>(per_unit) / 128 * 128));
  if (tuning.threads_per_atom == 1 || longest_row < 250) return tuning;
  // A long row gives its threads much to do, so a compute unit should run all of its tiles at once.
  // Of many, three have room for their halos. Most of OpenCL's drivers allow no larger groups.
  const u32 resident = per_unit <= 5 ? static_cast<u32>(per_unit) : 3;
  tuning.group_size =
      std::min({tuning.group_size, resident_threads / resident / 32 * 32,
                device.backend == Backend::opencl && !device.has_large_groups() ? 256u : 1024u});
  return tuning;
}

Tuning with_smaller_tiles(Tuning tuning, u64 atoms_per_unit) {
  const u64 tiles = divide_up<u64>(atoms_per_unit, tuning.tile_atoms);
  tuning.tile_atoms = tiles > 1 && tiles < few_tiles_per_unit
                          ? static_cast<u32>(divide_up(atoms_per_unit, tiles + 1))
                          : tuning.tile_atoms * 2 / 3;
  if (tuning.tile_atoms < smallest_tile) tuning.tile_atoms = 0;
  return tuning;
}

}  // namespace lockstep
