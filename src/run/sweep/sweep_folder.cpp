#include "run/sweep/sweep_folder.hpp"
#include <utility>

#include <fmt/format.h>

#include "deck/release.hpp"
#include "deck/schema.hpp"
#include "formats/folder_lock.hpp"
#include "formats/run_files.hpp"
#include "formats/text.hpp"
#include "lockstep/errors.hpp"
#include "run/summary.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sweep_title = "# The sweep as Lockstep ran it, with runs: ";
constexpr std::string_view sweep_remark =
    "# Its paths are relative to the original deck. Each run's folder has a deck that stands "
    "alone.";

/// Returns the number of runs of the folder's sweep, or nothing if it holds no sweep.
std::optional<std::size_t> runs_in(const fs::path& folder) {
  if (!fs::exists(folder / sweep_files::deck)) return std::nullopt;
  const std::string text = read_deck_text(folder / sweep_files::deck);
  if (!text.starts_with(sweep_title)) return std::nullopt;
  return std::min<u64>(std::strtoull(&text[sweep_title.size()], nullptr, 10), most_runs);
}

bool is_numbered(const fs::path& folder) {
  const std::string name = folder.filename().string();
  return name.size() >= 4 && name.find_first_not_of("0123456789") == std::string::npos;
}

bool holds_run(const fs::path& folder) {
  const fs::path deck = folder / run_files::deck;
  return fs::exists(deck) && is_as_run(read_deck_text(deck));
}

/// `earlier` is true if the folder's sweep.yaml is a sweep's.
void require_no_foreign_files(const fs::path& folder, bool earlier) {
  const auto is_own = [&](std::string_view name) {
    if (name == run_files::summary)
      return (earlier || holds_run(folder)) && stored_summary(folder).contains("arithmetic");
    return earlier && (name == sweep_files::deck || read_bytes(folder / name, 4) == "run,");
  };
  for (const char* name : {sweep_files::deck, sweep_files::table, run_files::summary}) {
    if (!fs::exists(folder / name) || is_own(name)) continue;
    throw InputError(
        fmt::format("the sweep would write over '{}', which is not from a sweep. Use --output for "
                    "another folder",
                    (folder / name).string()));
  }
}

void clear_run(const fs::path& folder) {
  if (!holds_run(folder)) return;
  for (const char* name : run_files::all) {
    fs::remove(folder / name);
    PartialFile::remove_leftovers(folder / name);
  }
}

}  // namespace

void clear_sweep(const fs::path& folder) {
  const std::optional<std::size_t> runs = runs_in(folder);
  if (!runs) return;
  fs::remove(folder / run_files::summary);
  fs::remove(folder / sweep_files::table);
  for (std::size_t run = 0; run < *runs; ++run) {
    const fs::path own = folder / Sweep::name_of(run);
    if (!fs::is_directory(own)) continue;
    {
      const FolderLock lock(own);
      clear_run(own);
    }
    if (!fs::is_symlink(own) && fs::is_empty(own)) fs::remove(own);
  }
  fs::remove(folder / sweep_files::deck);
}

void require_sweep_spares(const fs::path& input, const fs::path& folder) {
  const fs::path path = fs::weakly_canonical(input);
  const fs::path top = fs::weakly_canonical(folder);
  const fs::path above = path.parent_path();
  const bool of_a_run = std::ranges::count(run_files::all, path.filename().string()) > 0;
  if (above == top
          ? path.filename() == sweep_files::deck || (of_a_run && fs::exists(top / run_files::deck))
          : of_a_run && is_numbered(above) && above.parent_path() == top) {
    throw InputError(
        fmt::format("the run would write over its own input, '{}'. Use --output for another folder",
                    input.string()));
  }
}

void require_earlier_sweep_spares(const fs::path& deck_path, const Deck& deck,
                                  const fs::path& folder) {
  if (!fs::exists(folder / sweep_files::deck)) return;
  require_sweep_spares(deck_path, folder);
  for (const fs::path& input : deck.files) require_sweep_spares(input, folder);
}

bool holds_first_release_sweep(const fs::path& folder) {
  return runs_in(folder) && is_first_release_run(read_deck_text(folder / sweep_files::deck));
}

void open_sweep(const fs::path& folder, const Sweep& sweep) {
  const std::optional<std::size_t> earlier = runs_in(folder);
  require_no_foreign_files(folder, earlier.has_value());
  if (earlier > sweep.size()) {
    throw InputError(fmt::format("cannot resume, since the sweep had {} runs and now has {}",
                                 earlier.value_or(0), sweep.size()));
  }
  clear_run(folder);
  fs::remove(folder / run_files::summary);
  fs::remove(folder / sweep_files::table);
  write_file(folder / sweep_files::deck,
             fmt::format("{}{}\n{}\n{}{}", sweep_title, sweep.size(), sweep_remark,
                         release_comment(holds_first_release_sweep(folder)), sweep.text()));
}

bool became_unstable(const fs::path& run) { return stored_summary(run)["unstable"] == true; }

void mark_unfinished(const fs::path& run) {
  Json summary = stored_summary(run);
  if (std::exchange(summary["status"], "stopped") == "finished")
    write_file(run / run_files::summary, json_text(summary));
}

}  // namespace lockstep
