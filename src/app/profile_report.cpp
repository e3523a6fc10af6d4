#include "app/profile_report.hpp"

#include <fmt/format.h>

namespace lockstep {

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

std::string profile_text(const Json& profile) {
  double total = 0;
  for (const Json& kernel : profile) total += kernel["seconds"].get<double>();
  std::string text = fmt::format("    {:<18} {:>9} {:>10} {:>10} {:>6}\n", "kernel", "launches",
                                 "us/launch", "us/step", "share");
  for (const Json& kernel : profile) {
    const double seconds = kernel["seconds"];
    const u64 launches = kernel["launches"];
    text += fmt::format("    {:<18} {:>9} {:>10.1f} {:>10.2f} {:>5.1f}%\n",
                        kernel["kernel"].get<std::string>(), launches,
                        1e6 * seconds / static_cast<double>(launches),
                        kernel["microseconds_per_step"].get<double>(), 100 * seconds / total);
  }
  return text;
}

}  // namespace lockstep
