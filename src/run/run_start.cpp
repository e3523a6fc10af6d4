#include "run/run_start.hpp"

#include <fmt/format.h>

#include "deck/continuation.hpp"
#include "deck/outline.hpp"
#include "deck/sections.hpp"
#include "formats/folder_lock.hpp"
#include "formats/problems.hpp"
#include "formats/run_files.hpp"
#include "lockstep/errors.hpp"
#include "parallel/collectives.hpp"
#include "run/device_choice.hpp"
#include "run/own_files.hpp"
#include "run/summary.hpp"
#include "run/sweep/sweep_folder.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// A dangling link counts as a file, since its disk may only be unmounted.
bool has(const fs::path& folder, const char* name) {
  return fs::exists(fs::symlink_status(folder / name));
}

bool has_output(const fs::path& folder) {
  return has(folder, run_files::checkpoint) || has(folder, run_files::thermo) ||
         has(folder, run_files::trajectory);
}

void require_empty(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename() == FolderLock::file_name) continue;
    throw InputError(
        fmt::format("the folder '{}' is not empty. Use --resume to go on with its run, --overwrite "
                    "to replace that, or --output for another folder",
                    folder.string()));
  }
}

void require_safe(const fs::path& input, const fs::path& folder) {
  for (const char* name : run_files::all) {
    if (std::error_code absent; fs::equivalent(input, folder / name, absent)) {
      throw InputError(fmt::format(
          "the run would write over its own input, '{}'. Use --output for another folder",
          input.string()));
    }
  }
}

void require_no_foreign_deck(const fs::path& folder) {
  const fs::path path = folder / run_files::deck;
  if (!has(folder, run_files::deck) || has_output(folder) || is_as_run(read_deck_text(path)))
    return;
  throw InputError(fmt::format(
      "the run would write over '{}', which is not from a run. Use --output for another folder",
      path.string()));
}

/// A run that has no checkpoint begins again, but only if it is the same run.
std::optional<EarlierDeck> earlier_deck(const fs::path& folder) {
  const fs::path path = folder / run_files::deck;
  if (has(folder, run_files::deck)) return EarlierDeck{read_deck_text(path), path.string()};
  if (!has_output(folder)) return std::nullopt;
  throw InputError(
      fmt::format("cannot resume: '{}' has output, but no checkpoint and no deck. Use --overwrite "
                  "to replace it",
                  folder.string()));
}

Checkpoint checkpoint_to_resume(const fs::path& path) {
  try {
    return read_checkpoint(path);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("cannot resume: {}.\n  Restore it from a copy, or start a new run in another "
                    "folder from a frame of the trajectory.",
                    error.what()));
  }
}

/// A run removes its summary as it goes on, so a summary at the checkpoint's step shows that the
/// run ended there.
bool ended_with_its_rows(const fs::path& folder, const Checkpoint& checkpoint) {
  Json summary = stored_summary(folder);
  if (summary["step"] != checkpoint.step || summary["status"] == "failed") return false;
  Node deck = parse_as_run(checkpoint.deck, run_files::checkpoint);
  return kept_columns(deck).has_value();
}

}  // namespace

void require_usable_folder(const RunRequest& request, bool for_sweep) {
  const fs::path& folder = request.folder;
  if (!request.resume && !request.overwrite) require_empty(folder);
  if (request.resume && (for_sweep ? has_output(folder) : has(folder, sweep_files::deck))) {
    throw InputError(fmt::format("cannot resume: '{}' holds {}, and the deck is {}",
                                 folder.string(), for_sweep ? "one run" : "a sweep",
                                 for_sweep ? "a sweep" : "one run"));
  }
}

RunStart prepare_run(const Job& job, const fs::path& folder, u32 ranks, const DeckReader& read) {
  const RunRequest& request = job.request;
  if (!request.resume) require_safe(request.deck, folder);
  require_no_foreign_deck(folder);

  const fs::path path = folder / run_files::checkpoint;
  std::optional<EarlierDeck> earlier;
  std::optional<Checkpoint> checkpoint;
  if (request.resume && has(folder, run_files::checkpoint)) {
    checkpoint = checkpoint_to_resume(path);
    earlier = {checkpoint->deck, path.string(), checkpoint->step,
               checkpoint->step > 0 ? &checkpoint->system : nullptr, checkpoint->seed};
  } else if (request.resume) {
    earlier = earlier_deck(folder);
  }

  DeckContext context = context_for_device(job.device, ranks);
  context.earlier = earlier;
  context.first_release_sweep = job.first_release_sweep;
  RunStart start{read(std::move(context))};
  if (start.deck.model.stages.empty())
    throw LocatedError(
        {request.deck.string(), 1, 1},
        "the deck has no stages. Add some, as in run: [{steps: 1000, timestep: 0.005}]");
  for (const fs::path& input : start.deck.files) require_safe(input, folder);

  if (request.resume) require_own_files(folder, earlier, start.deck.model);
  if (checkpoint && checkpoint->step > 0) {
    if (checkpoint->arithmetic != arithmetic_version) {
      start.notes += fmt::format(
          "warning: the run began with arithmetic {} and goes on with {}, so no unbroken "
          "run has its bits\n",
          checkpoint->arithmetic, arithmetic_version);
    }
    start.notes += fmt::format("Resuming at step {} from {}\n", checkpoint->step, path.string());
    start.marks = checkpoint->marks;
    start.marks.final_row = ended_with_its_rows(folder, *checkpoint);
    start.same_deck = checkpoint->deck == start.deck.as_run;
  } else if (earlier && !checkpoint) {
    start.notes += fmt::format(
        "There is no {}, so the run begins again and makes its output anew\n", path.string());
  }
  return start;
}

RunStart prepare_single_run(const Job& job, const DeckReader& read) {
  const fs::path& folder = job.request.folder;
  Ranks& ranks = job.ranks;
  std::optional<RunStart> start;
  ranks.together([&] {
    if (!ranks.first()) return;
    if (folder.empty()) {
      start = RunStart{read(context_for_device(job.device))};
      return;
    }
    start = prepare_run(job, folder, ranks.count(), read);
    require_earlier_sweep_spares(job.request.deck, start->deck, folder);
  });
  if (Transport* transport = ranks.transport()) {
    std::vector<std::byte> outline;
    if (start) outline = outline_of(start->deck);
    broadcast_over(*transport, outline);
    ranks.together([&] {
      if (ranks.first()) return;
      start = RunStart{deck_from_outline(std::move(outline))};
      context_for_device(job.device, ranks.count(), false).admit(start->deck.size);
    });
  }
  for (const std::string& warning : start.value().deck.warnings) job.front_end.warning(warning);
  job.front_end.note(start->notes);
  return std::move(*start);
}

std::optional<Json> finished_summary(const RunStart& start, const fs::path& folder) {
  const Model& model = start.deck.model;
  if (!start.same_deck || model.first_step != model.total_steps()) return std::nullopt;
  Json summary = stored_summary(folder);
  if (summary["status"] != "finished" || summary["step"] != model.first_step ||
      !summary["state_hash"].is_string())
    return std::nullopt;
  return summary;
}

}  // namespace lockstep
