#include "run/ranks.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "cli/terminal.hpp"
#include "core/job_limits.hpp"
#include "device/shared_library.hpp"
#include "formats/text.hpp"
#include "lockstep/errors.hpp"
#include "parallel/collectives.hpp"
#include "run/launcher.hpp"

namespace lockstep {
namespace {

// The descriptors stay open, for MPI's own messages and for an error of this rank alone.
void set_quiet(bool quiet) {
  static const std::array<std::FILE*, 2> loud = {stdout, stderr};
  static std::FILE* const nowhere = std::fopen("/dev/null", "we");
  stdout = quiet && nowhere != nullptr ? nowhere : loud[0];
  stderr = quiet && nowhere != nullptr ? nowhere : loud[1];
}

/// Throws ResourceError if the plug-in is missing, or does not see the ranks of the launch.
std::unique_ptr<World> open_world(const JobLaunch& launch) {
  std::string path = launch.plugin;
  if (path.empty())
    path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("lockstep-mpi.so");
  const std::string ranks =
      fmt::format("{}{}", launch.ranks ? "" : "at least ", launch.fewest_ranks);
  const SharedLibrary plugin(
      {path}, fmt::format("{} is set, and a run on ranks needs '{}', which is missing or was built "
                          "for another MPI. Run scripts/build where this MPI is installed, or set "
                          "LOCKSTEP_MPI=off to let each process run by itself",
                          launch.evidence, path));
  OpenWorld* open = plugin[open_world_symbol];
  std::unique_ptr<World> world(open());
  if (world->ranks() < launch.fewest_ranks ||
      world->ranks() != launch.ranks.value_or(world->ranks())) {
    throw ResourceError(fmt::format(
        "the launcher has started {} ranks, but '{}' sees {}, so its MPI does not match the "
        "launcher. Build it with the launcher's own MPI, and give its path in LOCKSTEP_MPI. Under "
        "srun, choose the --mpi that this MPI was built for",
        ranks, path, world->ranks()));
  }
  return world;
}

/// Counts the ranks that share each of this one's cores and limits.
void share_node(Ranks& ranks) {
  std::array<char, 256> node{};
  if (gethostname(node.data(), node.size() - 1) != 0)
    throw ResourceError("cannot get the name of this node");
  const std::string own = fmt::to_string(fmt::join(shared_resources(), " "));
  std::map<std::string, u32> sharers;
  for (const Json& rank : ranks.gather(Json::array({node.data(), own}))) {
    if (rank[0] != node.data()) continue;
    for (const std::string_view resource : split(rank[1].get_ref<const std::string&>()))
      ++sharers[std::string(resource)];
  }
  share_resources(std::move(sharers));
}

}  // namespace

void Ranks::quieten() { set_quiet(find_launch().rank > 0); }

Ranks& Ranks::join() {
  static Ranks ranks(find_launch());
  return ranks;
}

Ranks& Ranks::single() {
  static Ranks ranks;
  return ranks;
}

Ranks::Ranks(const JobLaunch& launch) {
  if (launch.first_of_separate_tasks)
    warn(
        "srun has given its tasks no PMI, so each runs by itself. For one run on all of them, use "
        "srun --mpi=pmix or --mpi=pmi2, or set LOCKSTEP_MPI=on. LOCKSTEP_MPI=off ends this "
        "warning");
  if (launch.evidence.empty()) return;
  try {
    world_ = open_world(launch);
  } catch (const ResourceError&) {
    // The first rank may not know that there are others, and then the second must say so.
    const bool speaks = launch.rank == 0 || (launch.rank == 1 && !launch.ranks);
    set_quiet(!speaks);
    // A launcher ends all ranks once one has failed, so the quiet ones wait.
    if (!speaks) std::this_thread::sleep_for(std::chrono::seconds(2));
    throw;
  }
  set_quiet(!first());  // MPI may number the ranks in another order than the launcher.
  if (count() == 1) {
    world_.reset();
    return;
  }
  transport_ = std::make_unique<MeteredTransport>(*world_);
  share_node(*this);
}

void Ranks::guard(const std::function<void()>& work, bool json) {
  try {
    work();
  } catch (const std::exception&) {
    if (!world_ || all_failed_) throw;
    const Ending ending = Ending::of_current_exception();
    const std::string message = fmt::format("rank {}: {}", own(), ending.message);
    // If several ranks fail at once, the lowest aborts the others before their turn to print.
    std::this_thread::sleep_for(std::min(own(), 20u) * std::chrono::milliseconds(250));
    std::fflush(stdout);
    dprintf(STDERR_FILENO, "%s\n", message.c_str());
    if (json)
      dprintf(STDOUT_FILENO, "%s", json_text({{"status", "failed"}, {"error", message}}).c_str());
    world_->abort(ending.status);
  }
}

void Ranks::together(const std::function<void()>& work) {
  if (!world_) return work();
  Ending own_ending;
  try {
    work();
  } catch (const std::exception&) {
    own_ending = Ending::of_current_exception();
  }
  if (!any(own_ending.status != 0)) return;
  all_failed_ = true;
  const Json endings = gather({own_ending.status, own_ending.message});
  for (u32 rank = 0; rank < count(); ++rank) {
    const Ending ending{endings[rank][0], (rank > 0 ? fmt::format("rank {}: ", rank) : "") +
                                              endings[rank][1].get<std::string>()};
    if (ending.status != 0) ending.raise();
  }
}

void Ranks::alike(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    const int status = Ending::of_current_exception().status;
    all_failed_ = status == exit_bad_input || status == exit_unstable;
    throw;
  }
}

bool Ranks::any(bool value) {
  std::array<i64, 1> count = {value ? 1 : 0};
  if (transport_) transport_->reduce(count, Transport::Reduction::sum);
  return count[0] > 0;
}

bool Ranks::agree_on(u64 value) {
  std::array least = {static_cast<i64>(value), static_cast<i64>(~value)};
  if (transport_) transport_->reduce(least, Transport::Reduction::minimum);
  return least[0] == ~least[1];
}

Json Ranks::gather(const Json& value) {
  if (!world_) return Json::array({value});
  std::string own_text = (first() ? "[" : ",") + json_text(value);
  std::string all;
  gather_over(*transport_, std::as_writable_bytes(std::span(own_text)), true, [&](u64 bytes) {
    all.resize(bytes);
    return reinterpret_cast<std::byte*>(all.data());
  });
  return Json::parse(all + ']');
}

}  // namespace lockstep
