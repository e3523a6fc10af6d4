#include "app/summary.hpp"

#include "core/version.hpp"

namespace lockstep {

Json summary_head(const DeviceInfo& device, u32 ranks) {
  return {{"status", "failed"},
          {"version", version()},
          {"arithmetic", arithmetic_version},
          {"backend", name_of(device.backend)},
          {"device", device.name},
          {"ranks", ranks}};
}

Json summary_of(const Model& model, const DeviceInfo& device, u32 ranks, u64 step, double time,
                double seconds) {
  const auto atoms = model.system.atoms.size();
  const double atom_steps =
      static_cast<double>(atoms) * static_cast<double>(step - model.first_step);
  Json summary = summary_head(device, ranks);
  summary.update({{"atoms", atoms},
                  {"step", step},
                  {"first_step", model.first_step},
                  {"time", time},
                  {"state_hash", nullptr},
                  {"atom_steps_per_second", seconds > 0 ? atom_steps / seconds : 0}});
  return summary;
}

}  // namespace lockstep
