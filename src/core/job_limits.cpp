#include "core/job_limits.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr const char* node_memory = "memory";

std::map<std::string, u32> ranks_by_resource;

u32 ranks_sharing(const std::string& resource) {
  const auto found = ranks_by_resource.find(resource);
  return found != ranks_by_resource.end() ? found->second : 1;
}

/// A number that is absent, or is the word "max", is zero.
template <std::size_t count>
std::array<double, count> numbers_in(const fs::path& path) {
  std::array<double, count> numbers{};
  std::ifstream file(path);
  for (double& number : numbers) file >> number;
  return numbers;
}

bool lists(const std::string& names, const std::string& name) {
  return (',' + names + ',').find(',' + name + ',') != std::string::npos;
}

/// Gives the process's cgroup for a controller of version 1, or for version 2 if that is empty.
fs::path own_cgroup(const fs::path& root, const std::string& controller) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, names, path;
       std::getline(std::getline(std::getline(file, id, ':'), names, ':'), path);) {
    if (lists(names, controller)) return path;
  }
  return {};
}

/// Gives the folders of that cgroup and of those above it, as far as they are mounted.
std::vector<fs::path> cgroup_folders(const fs::path& root, const std::string& controller) {
  const fs::path own = own_cgroup(root, controller);
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // The fourth and fifth words are what is mounted and where. The last three begin with the type.
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 10) continue;
    const std::string& type = words[words.size() - 3];
    if (controller.empty() ? type != "cgroup2"
                           : type != "cgroup" || !lists(words.back(), controller))
      continue;
    const fs::path below = own.lexically_relative(words[3]);
    if (below.empty() || *below.begin() == "..") continue;
    std::vector<fs::path> folders = {root / fs::path(words[4]).relative_path()};
    for (const fs::path& part : below) {
      if (part != ".") folders.push_back(folders.back() / part);
    }
    return folders;
  }
  return {};
}

const CgroupLimits& own_limits() {
  static const CgroupLimits limits = read_cgroup_limits();
  return limits;
}

/// Containers may have one path for different cgroups, but not one inode.
std::string resource_of(const CgroupLimit& limit) {
  struct stat status {};
  if (stat(limit.folder.c_str(), &status) != 0) return "cgroup";
  return fmt::format("cgroup{}.{}", status.st_dev, status.st_ino);
}

/// Names the cores that the affinity allows.
std::vector<std::string> allowed_cores() {
  std::vector<cpu_set_t> sets(8);  // Linux has at most 8,192 cores.
  const std::size_t bytes = sets.size() * sizeof(cpu_set_t);
  std::vector<std::string> cores;
  if (sched_getaffinity(0, bytes, sets.data()) != 0) return cores;
  for (std::size_t core = 0; core < 8 * bytes; ++core) {
    if (CPU_ISSET_S(core, bytes, sets.data())) cores.push_back(std::to_string(core));
  }
  return cores;
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  const auto add = [](std::vector<CgroupLimit>& list, const fs::path& folder, double amount,
                      double unit = 1) {
    if (amount > 0 && unit > 0) list.push_back({folder, amount / unit});
  };
  for (const fs::path& folder : cgroup_folders(root, "")) {
    add(limits.memory, folder, numbers_in<1>(folder / "memory.max")[0]);
    const auto [quota, period] = numbers_in<2>(folder / "cpu.max");
    add(limits.cores, folder, quota, period);
  }
  for (const fs::path& folder : cgroup_folders(root, "memory"))
    add(limits.memory, folder, numbers_in<1>(folder / "memory.limit_in_bytes")[0]);
  for (const fs::path& folder : cgroup_folders(root, "cpu"))
    add(limits.cores, folder, numbers_in<1>(folder / "cpu.cfs_quota_us")[0],
        numbers_in<1>(folder / "cpu.cfs_period_us")[0]);
  return limits;
}

std::vector<std::string> shared_resources() {
  std::vector<std::string> resources = allowed_cores();
  resources.emplace_back(node_memory);
  for (const std::vector<CgroupLimit>* limits : {&own_limits().memory, &own_limits().cores})
    std::ranges::transform(*limits, std::back_inserter(resources), resource_of);
  std::ranges::sort(resources);
  resources.erase(std::unique(resources.begin(), resources.end()), resources.end());
  return resources;
}

void share_resources(std::map<std::string, u32> sharers) { ranks_by_resource = std::move(sharers); }

MemoryLimit job_memory(double extra) {
  MemoryLimit tightest{HUGE_VAL};
  const auto consider = [&](const char* holder, double bytes, u32 ranks) {
    const double share = extra + (bytes - extra) / ranks;
    if (share >= tightest.bytes) return;
    tightest = {share, fmt::format("{} {}{}", holder, gigabytes(bytes),
                                   ranks > 1 ? fmt::format(" for {} ranks", ranks) : "")};
  };
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  consider("this machine has", page * static_cast<double>(sysconf(_SC_PHYS_PAGES)),
           ranks_sharing(node_memory));
  for (const CgroupLimit& limit : own_limits().memory)
    consider("the job's cgroup allows", limit.amount, ranks_sharing(resource_of(limit)));

  // Libraries and stacks take address space too. What the heap holds is part of the need itself.
  const auto [mapped, resident, from_files] = numbers_in<3>("/proc/self/statm");
  const double reserved = page * (mapped - resident + from_files);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    consider("'ulimit -v' leaves", std::max(0.0, static_cast<double>(limit.rlim_cur) - reserved),
             1);
  if (rlimit limit{}; getrlimit(RLIMIT_DATA, &limit) == 0)
    consider("'ulimit -d' allows", static_cast<double>(limit.rlim_cur), 1);
  return tightest;
}

// OpenMP may have bound this thread to the first of its cores, so the affinity gives only the
// share.
u32 job_cores(u32 allowed) {
  const std::vector<std::string> cores = allowed_cores();
  double parts = 0;
  for (const std::string& core : cores) parts += 1.0 / ranks_sharing(core);
  double most = cores.empty() ? allowed : allowed * parts / static_cast<double>(cores.size());
  for (const CgroupLimit& limit : own_limits().cores)
    most = std::min(most, std::ceil(limit.amount) / ranks_sharing(resource_of(limit)));
  return std::max(1u, static_cast<u32>(most + 1e-6));
}

std::string gigabytes(double bytes) { return fmt::format("{:.2f} GB", bytes / 1e9); }

}  // namespace lockstep
