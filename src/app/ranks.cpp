#include "app/ranks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "core/environment.hpp"
#include "device/shared_library.hpp"
#include "io/text.hpp"
#include "lockstep/errors.hpp"
#include "step/collectives.hpp"

namespace lockstep {
namespace {

struct Launch {
  double rank = 0;
  double ranks = 1;
};

/// By the variables of Open MPI, of MPICH and its kin, and of Slurm with PMIx.
Launch find_launch() {
  constexpr std::array<std::array<const char*, 2>, 3> launchers = {
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}}};
  if (environment("LOCKSTEP_MPI") == "off") return {};
  for (const auto& names : launchers) {
    const std::optional<double> rank = parse_number(environment(names[0]).value_or(""));
    const std::optional<double> ranks = parse_number(environment(names[1]).value_or(""));
    if (rank && ranks) return {*rank, *ranks};
  }
  return {};
}

std::string plugin_path() {
  if (const auto chosen = environment("LOCKSTEP_MPI")) return *chosen;
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("lockstep-mpi.so");
}

}  // namespace

// The descriptors stay open, for MPI's own messages and for an error of this rank alone.
void Ranks::quieten() {
  if (find_launch().rank == 0) return;
  if (std::FILE* nowhere = std::fopen("/dev/null", "w")) stdout = stderr = nowhere;
}

Ranks& Ranks::join() {
  static Ranks ranks;
  return ranks;
}

Ranks::Ranks() {
  const double launched = find_launch().ranks;
  if (launched <= 1) return;
  const std::string path = plugin_path();
  const SharedLibrary plugin(
      {path},
      fmt::format("a run on {} ranks needs '{}', which is missing or was built for another MPI. "
                  "Run scripts/build where this MPI is installed",
                  launched, path));
  OpenWorld* open = plugin[open_world_symbol];
  world_.reset(open());
  if (count() != launched) {
    throw ResourceError(fmt::format(
        "the launcher has started {} ranks, but '{}' sees {}. Build it with the launcher's own MPI",
        launched, path, count()));
  }
}

void Ranks::guard(const std::function<void()>& work, bool json) {
  try {
    work();
  } catch (const std::exception&) {
    if (!world_ || all_failed_) throw;
    const Ending ending = Ending::of_current_exception();
    const std::string message = fmt::format("rank {}: {}", own(), ending.message);
    // Of several that fail at once, the first has ended the others before their turn to speak.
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
  if (world_) world_->reduce(count, Transport::Reduction::sum);
  return count[0] > 0;
}

bool Ranks::agree_on(u64 value) {
  std::array least = {static_cast<i64>(value), static_cast<i64>(~value)};
  if (world_) world_->reduce(least, Transport::Reduction::minimum);
  return least[0] == ~least[1];
}

Json Ranks::gather(const Json& value) {
  if (!world_) return Json::array({value});
  std::string own_text = (first() ? "[" : ",") + json_text(value);
  std::string all;
  gather_over(*world_, std::as_writable_bytes(std::span(own_text)), true, [&](u64 bytes) {
    all.resize(bytes);
    return reinterpret_cast<std::byte*>(all.data());
  });
  return Json::parse(all + ']');
}

}  // namespace lockstep
