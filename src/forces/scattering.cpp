#include "forces/scattering.hpp"

#include "forces/pair/pair_programs.hpp"
#include "neighbor/list_geometry.hpp"

namespace lockstep {

std::unique_ptr<AtomRows> rows_within(DeviceState& state, const Lists& lists, double cutoff) {
  const double shortfall = lists.cutoff - cutoff;
  const double radius =
      lists.search ? std::sqrt(state.records.front().list_radius2) - shortfall : cutoff;
  return std::make_unique<AtomRows>(
      state, longest_row_at(state.system_atoms / state.boxes.front().volume(), radius), shortfall);
}

Program with_heat_flux(Program program, bool wanted) {
  if (wanted) program.defines["WITH_HEAT_FLUX"] = "1";
  return program;
}

std::vector<Launch> scattering_launches(const ForceContext& context,
                                        std::function<void(const kernel::ForcePass&)> scatter,
                                        const Buffer<kernel::Force>& scattered) {
  const DeviceState& state = context.state;
  const Kernel<decltype(kernel::host::finalize_scattered)> kernel(state.device, force_program(),
                                                                  "finalize_scattered");
  const auto finalize = [&state, &scattered, kernel](const kernel::ForcePass& pass) {
    state.launch(kernel, state.atoms, scattered, pass);
  };
  return {{.queue = scatter,
           .pass = context.pass,
           .sum_heat_flux = std::move(scatter),
           .sums_back = &scattered},
          {finalize, context.pass, Launch::Output::finalizes}};
}

}  // namespace lockstep
