#include "run/summary.hpp"

#include <algorithm>
#include <fstream>

#include "core/hash.hpp"
#include "core/version.hpp"
#include "formats/run_files.hpp"

namespace lockstep {

Json summary_head(const DeviceInfo& device, u32 ranks) {
  return {{"status", "failed"},
          {"version", version()},
          {"arithmetic", arithmetic_version},
          {"backend", name_of(device.backend)},
          {"device", device.name},
          {"ranks", ranks}};
}

Json summary_of(const Model& model, const DeviceInfo& device, u32 ranks, const RunEnd& end) {
  const auto atoms = model.atom_count();
  const double atom_steps =
      static_cast<double>(atoms) * static_cast<double>(end.step - model.first_step);
  Json summary = summary_head(device, ranks);
  summary.update({{"atoms", atoms},
                  {"step", end.step},
                  {"first_step", model.first_step},
                  {"time", end.time},
                  {"state_hash", end.hash ? Json(hexadecimal(*end.hash)) : Json()},
                  {"atom_steps_per_second", end.seconds > 0 ? atom_steps / end.seconds : 0}});
  if (model.force_field.external()) summary["outside_promise"] = true;
  summary.update(end.details);
  summary.update(end.error.empty() ? Json{{"status", end.finished ? "finished" : "stopped"}}
                                   : Json{{"error", end.error}});
  return summary;
}

Json stored_summary(const std::filesystem::path& folder) {
  std::ifstream file(folder / run_files::summary);
  const Json summary = Json::parse(file, nullptr, false);
  return summary.is_object() ? summary : Json::object();
}

Json profile_json(const Profile& profile, u64 steps) {
  std::vector<std::pair<std::string, KernelTime>> kernels(profile.begin(), profile.end());
  std::ranges::sort(kernels, std::greater(),
                    [](const auto& kernel) { return kernel.second.seconds; });
  Json list = Json::array();
  for (const auto& [name, time] : kernels) {
    list.push_back({{"kernel", name},
                    {"launches", time.launches},
                    {"seconds", time.seconds},
                    {"microseconds_per_step",
                     1e6 * time.seconds / static_cast<double>(std::max<u64>(steps, 1))}});
  }
  return list;
}

}  // namespace lockstep
