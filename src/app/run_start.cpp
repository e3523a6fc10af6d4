#include "app/run_start.hpp"

#include <fmt/core.h>

#include "app/device_choice.hpp"
#include "core/errors.hpp"
#include "io/folder_lock.hpp"
#include "io/problems.hpp"
#include "io/run_folder.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

bool has_output(const fs::path& folder) {
  return std::ranges::any_of(run_files::all, [&](std::string_view name) {
    return name != run_files::deck && fs::exists(folder / name);
  });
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

/// A run that has no checkpoint begins again, but only if it is the same run.
std::optional<EarlierDeck> earlier_deck(const fs::path& folder) {
  const fs::path path = folder / run_files::deck;
  if (fs::exists(path)) return EarlierDeck{read_deck_text(path), path.string()};
  if (!has_output(folder)) return std::nullopt;
  throw InputError(
      fmt::format("cannot resume: '{}' has output, but no checkpoint and no deck. Use --overwrite "
                  "to replace it",
                  folder.string()));
}

void take_up(Checkpoint checkpoint, const fs::path& path, RunStart& start) {
  Model& model = start.deck.model;
  if (checkpoint.system.species != model.system.species ||
      checkpoint.system.atoms.size() != model.system.atoms.size())
    throw InputError(
        fmt::format("cannot resume: '{}' has other atoms than the deck's system", path.string()));
  if (checkpoint.arithmetic != arithmetic_version) {
    fmt::print(stderr,
               "warning: the run began with arithmetic {} and goes on with {}, so no unbroken run "
               "has its bits\n",
               checkpoint.arithmetic, arithmetic_version);
  }
  if (checkpoint.step == 0) return;
  fmt::print(stderr, "Resuming at step {} from {}\n", checkpoint.step, path.string());
  model.system = std::move(checkpoint.system);
  model.first_step = checkpoint.step;
  start.marks = checkpoint.marks;
}

}  // namespace

fs::path folder_for(const Options& options) {
  if (!options.output.empty()) return options.output;
  const fs::path deck = options.deck;
  return (deck.extension() == ".gz" ? deck.stem() : deck).stem() += ".out";
}

RunStart prepare_run(const Options& options, const fs::path& folder) {
  const fs::path checkpoint_path = folder / run_files::checkpoint;
  DeckContext context = context_for_device(options);
  std::optional<Checkpoint> checkpoint;
  if (options.resume && fs::exists(checkpoint_path)) {
    checkpoint = read_checkpoint(checkpoint_path);
    context.earlier = {checkpoint->deck, checkpoint_path.string(), checkpoint->step};
    // Another arithmetic may read the same file to other bits.
    if (checkpoint->arithmetic == arithmetic_version)
      context.earlier->file_hashes = checkpoint->file_hashes;
  } else if (options.resume) {
    context.earlier = earlier_deck(folder);
  } else if (!options.overwrite) {
    require_empty(folder);
  }
  if (!options.resume || !has_output(folder)) require_safe(options.deck, folder);

  RunStart start{options.read_deck(context)};
  if (start.deck.model.stages.empty())
    throw LocatedError(
        {options.deck, 1, 1},
        "the deck has no stages. Add some, as in run: [{steps: 1000, timestep: 0.005}]");
  for (const auto& [key, path] : start.deck.files) require_safe(path, folder);
  if (checkpoint) take_up(*std::move(checkpoint), checkpoint_path, start);
  return start;
}

}  // namespace lockstep
