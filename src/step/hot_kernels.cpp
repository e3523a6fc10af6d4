#include "step/hot_kernels.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

std::string file_of(Backend backend, std::string_view stem) {
  return fmt::format("{}/{}.{}", name_of(backend), stem, backend == Backend::cuda ? "cu" : "cl");
}

}  // namespace

Tuning tuning_for(const DeviceInfo& device, const Performance& wanted, u64 atoms, double cutoff) {
  const bool native = device.backend == Backend::cpu;
  // A small system needs several threads for each atom to fill a GPU.
  const u64 filling =
      device.gpu ? std::clamp<u64>(u64{device.compute_units} * 1024 / atoms, 1, 8) : 1;
  return {
      .skin = wanted.skin.value_or(0.2 * cutoff),
      .threads_per_atom =
          native ? 1 : wanted.threads_per_atom.value_or(static_cast<u32>(std::bit_floor(filling))),
      .group_size = wanted.group_size.value_or(128),
      .cells_per_radius = wanted.cells_per_radius.value_or(native ? 1 : 2)};
}

Program search_program(Backend backend, bool tilted, u32 group_size) {
  return {file_of(backend, "neighbor_search"),
          {{"TILTED", tilted ? "1u" : "0u"}, {"GROUP_SIZE", std::to_string(group_size)}}};
}

Program pair_program(Backend backend, kernel::PairForm form, u32 threads_per_atom, u32 group_size) {
  return {file_of(backend, "pair_forces"),
          {{"PAIR_FORM", fmt::format("{}u, {}u, {}u, {}u, {}u", form.potential, form.truncation,
                                     form.species, form.tilted, form.tight)},
           {"THREADS_PER_ATOM", std::to_string(std::min(threads_per_atom, group_size))},
           {"GROUP_SIZE", std::to_string(group_size)}}};
}

}  // namespace lockstep
