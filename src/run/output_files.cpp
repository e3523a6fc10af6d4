#include "run/output_files.hpp"

#include <fmt/format.h>

#include <utility>

#include "formats/file.hpp"
#include "formats/run_files.hpp"
#include "formats/trajectory/xdmf.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

namespace fs = std::filesystem;

OutputFiles::OutputFiles(fs::path folder, const Deck& deck, OutputMarks resumed)
    : marks(resumed), folder_(std::move(folder)), deck_(deck) {
  for (const std::string_view name : run_files::all) PartialFile::remove_leftovers(folder_ / name);
  if (deck.model.first_step == 0) {
    // The deck is replaced below, so that output is never there without it.
    for (const std::string_view name : run_files::all) {
      if (name != run_files::deck) fs::remove(folder_ / name);
    }
    write_file(folder_ / run_files::deck, deck.as_run);
  }
  try {
    open_writers();
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "cannot resume: {}.\n  Put that right, or move the file away to go on in a new one.",
        error.what()));
  }
  if (deck.model.first_step > 0) {
    fs::remove(folder_ / run_files::summary);
    write_file(folder_ / run_files::deck, deck.as_run);
  }
  if (trajectory) fs::remove(folder_ / run_files::xdmf);
  if (thermo) thermo->rewind();
  if (std::ranges::any_of(deck.model.stages, &Stage::exchange_every))
    exchanges.emplace(folder_ / run_files::exchange, deck.model.first_step);
  if (trajectory) trajectory->rewind(last_kept(marks.frame));
  write_xdmf();
}

// The mark may be before the checkpoint's step, if the output was turned off for a while. The file
// then still holds what a killed run wrote after the mark.
u64 OutputFiles::last_kept(i64 mark) const {
  return mark >= 0 ? static_cast<u64>(mark) : deck_.model.first_step;
}

void OutputFiles::open_writers() {
  const Model& model = deck_.model;
  // A file that began after the checkpoint has nothing to lose.
  const auto check = [&](const char* name, i64 reached, i64& mark) {
    const std::string path = (folder_ / name).string();
    if (reached >= 0 && reached < mark) {
      throw InputError(fmt::format("'{}' ends at step {}, but the run had written it up to step {}",
                                   path, reached, mark));
    }
    if (reached < 0 && std::exchange(mark, -1) >= 0)
      warnings.push_back(fmt::format("'{}' is gone or empty, so a new one begins after step {}",
                                     path, model.first_step));
  };
  const auto require_own = [&](const char* name, u64 hash, u64 recorded) {
    if (hash != 0 && recorded != 0 && hash != recorded)
      throw InputError(
          fmt::format("'{}' is from another run, or has been edited", (folder_ / name).string()));
  };
  if (model.output.trajectory) {
    i64 reached = -1;
    for (const i64 step : trajectory
                              .emplace(folder_ / run_files::trajectory, model,
                                       *model.output.trajectory, deck_.as_run)
                              .steps()) {
      if (static_cast<u64>(step) <= last_kept(marks.frame)) reached = std::max(reached, step);
    }
    check(run_files::trajectory, reached, marks.frame);
  }
  if (model.output.thermo) {
    std::vector<std::string> later_stages;
    for (std::size_t n = model.starting_stage().index + 1; n < model.stages.size(); ++n)
      later_stages.push_back(model.stages[n].name);
    check(run_files::thermo,
          thermo
              .emplace(folder_ / run_files::thermo, *model.output.thermo, last_kept(marks.row),
                       later_stages)
              .last_step(),
          marks.row);
    require_own(run_files::thermo, thermo->rows_hash(), marks.rows_hash);
    if (marks.final_row && thermo->has_more())
      throw InputError(fmt::format(
          "'{}' goes on past the run's last row, so it is from another run, or has been edited",
          (folder_ / run_files::thermo).string()));
  }
  require_own(run_files::exchange,
              exchange_log_hash(folder_ / run_files::exchange, model.first_step), marks.swaps_hash);
}

void OutputFiles::write_xdmf() {
  const Model& model = deck_.model;
  if (!trajectory || !model.output.trajectory || trajectory->times().empty()) return;
  write_file(folder_ / run_files::xdmf, xdmf_text(run_files::trajectory, trajectory->atoms(),
                                                  *model.output.trajectory, trajectory->times()));
  described_frames = trajectory->times().size();
}

}  // namespace lockstep
