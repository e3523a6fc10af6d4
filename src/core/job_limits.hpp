// The memory and the cores that this process may use. A queue or a container gives a job less than
// the node has, and the ranks of a job share that.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// A limit of a Linux control group, which all processes in it share.
struct CgroupLimit {
  std::filesystem::path folder;
  double amount = 0;
};

struct CgroupLimits {
  std::vector<CgroupLimit> memory;  ///< In bytes.
  std::vector<CgroupLimit> cores;   ///< A quota of processor time, in cores.
};

/// Reads the limits of this process's cgroups and of all above them, in versions 1 and 2. `root` is
/// the folder that holds `proc` and `sys`. A cpuset is not listed, since it shows in the affinity.
CgroupLimits read_cgroup_limits(const std::filesystem::path& root = "/");

/// Names each thing that this process may have to share with others on its node, in one word.
std::vector<std::string> shared_resources();
/// Says how many ranks share each of those. Call it before any other thread asks for a limit.
void share_resources(std::map<std::string, u32> sharers);

struct MemoryLimit {
  double bytes = 0;
  std::string text;  ///< For messages, such as "this machine has 16.00 GB".
};

/// Gives the tightest of the node's memory, the cgroups' limits and the process's own limits. Ranks
/// get equal shares of what is left once this one has taken `extra` bytes.
MemoryLimit job_memory(double extra = 0);

/// Gives the number of threads that can run at once, if the affinity allows so many cores.
u32 job_cores(u32 allowed);

/// Such as "1.50 GB".
std::string gigabytes(double bytes);

}  // namespace lockstep
