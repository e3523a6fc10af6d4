#include "run/run_output.hpp"

#include <map>
#include <utility>

#include "deck/continuation.hpp"
#include "formats/file.hpp"
#include "formats/run_files.hpp"
#include "run/sweep/sweep_folder.hpp"

namespace lockstep {

namespace fs = std::filesystem;

template <class Work>
void RunOutput::write(Work work) {
  if (files_ && !job_.failure) job_.failure.attempt(work);
}

void RunOutput::open() {
  if (files_) return;
  // A single run writes to the job's own folder, where it replaces any earlier sweep.
  if (path_ == job_.request.folder) clear_sweep(path_);
  for (const std::string& text : files_.emplace(path_, start_.deck, start_.marks).warnings)
    warning(text);
  since_checkpoint_ = {};
}

void RunOutput::thermo(const Thermo& row) {
  write([&] {
    // A program may go on after it has saved, and the summary then no longer holds.
    if (std::exchange(has_summary_, false)) fs::remove(path_ / run_files::summary);
    if (files_->thermo) files_->thermo->add(row);
  });
  display_.thermo(row);
}

void RunOutput::frame(PendingFrame&& frame) {
  write([&] {
    wait_for_frame();
    if (!files_->trajectory) return;
    pending_frame_ = std::async(
        std::launch::async, [writer = &*files_->trajectory, pending = std::move(frame)]() mutable {
          const Frame whole = std::exchange(pending, {})();
          writer->append(whole);
        });
  });
}

void RunOutput::wait_for_frame() {
  if (pending_frame_.valid()) pending_frame_.get();
}

void RunOutput::attempted(const SwapAttempt& attempt) {
  if (files_ && files_->exchanges) write([&] { files_->exchanges->add(attempt); });
}

void RunOutput::flush_rows() {
  if (files_ && files_->thermo) write([&] { files_->thermo->flush(); });
}

void RunOutput::flush() {
  write([&] { wait_for_frame(); });
  flush_rows();
}

// A checkpoint is written only once all output up to its step is on the disk. That of a replica in
// a ladder is `next_checkpoint`, which `commit_ladder_checkpoints` puts in place.
void RunOutput::save(ReplicaState state) {
  // The library may step past the deck's end or edit the atoms, and the stored deck must say so.
  Deck& deck = start_.deck;
  const std::string before = deck.as_run;
  if (state.step > deck.model.total_steps()) deck.as_run = lengthened(deck, state.step);
  if (job_.front_end.state_edited()) mark_edited(deck);
  if (deck.as_run != before) write_file(path_ / run_files::deck, deck.as_run);

  wait_for_frame();
  OutputFiles& files = *files_;
  if (files.thermo) {
    files.thermo->sync();
    files.marks.row = files.thermo->last_step();
    files.marks.rows_hash = files.thermo->rows_hash();
  }
  if (files.trajectory && !files.trajectory->steps().empty()) {
    files.trajectory->sync();
    files.marks.frame = files.trajectory->steps().back();
  }
  if (files.exchanges) {
    files.exchanges->sync();
    files.marks.swaps_hash = exchange_log_hash(path_ / run_files::exchange, state.step);
  }
  write_checkpoint(
      path_ / (deck.model.replica_index ? run_files::next_checkpoint : run_files::checkpoint),
      {std::move(state.system), state.step, state.time, std::string(deck.model.units.name),
       deck.as_run, deck.model.seed, files.marks});
  // The XDMF file is written whole, so it waits until the trajectory has grown by a tenth.
  if (files.trajectory && 10 * files.trajectory->times().size() > 11 * files.described_frames)
    files.write_xdmf();
}

void RunOutput::checkpoint(std::span<RunOutput* const> outputs,
                           const std::function<ReplicaState(std::size_t)>& state_of) {
  std::map<u32, std::vector<fs::path>> ladders;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i]->write([&] { outputs[i]->save(state_of(i)); });
    if (const std::optional<ReplicaIndex>& replica = outputs[i]->model().replica_index)
      ladders[replica->ladder].push_back(outputs[i]->path_);
  }
  for (const auto& ladder : ladders)
    outputs.front()->write([&] { commit_ladder_checkpoints(ladder.second); });
  for (RunOutput* output : outputs) output->since_checkpoint_ = {};
}

void RunOutput::checkpoint(ReplicaState state) {
  checkpoint(std::array{this}, [&](std::size_t /*replica*/) { return std::move(state); });
}

void RunOutput::finish() {
  if (!files_) return;
  // The frames that were written get their XDMF even if the last one failed.
  job_.failure.attempt([&] { wait_for_frame(); });
  job_.failure.attempt([&] {
    if (files_->trajectory) files_->trajectory->trim();
    files_->write_xdmf();
    if (files_->thermo) files_->thermo->flush();
  });
}

void RunOutput::write_summary(const Json& summary) {
  has_summary_ = true;
  job_.failure.attempt([&] {
    // A run of a sweep that was unstable from the start has only its deck and its summary.
    if (!files_) write_file(path_ / run_files::deck, start_.deck.as_run);
    write_file(path_ / run_files::summary, json_text(summary));
  });
}

void commit_ladder_checkpoints(std::span<const fs::path> folders) {
  const bool complete = !folders.empty() && fs::exists(folders.back() / run_files::next_checkpoint);
  for (const fs::path& folder : folders) {
    const fs::path next = folder / run_files::next_checkpoint;
    if (!fs::exists(next)) continue;
    if (complete) {
      File(next).rename(folder / run_files::checkpoint);
    } else {
      fs::remove(next);
    }
  }
}

}  // namespace lockstep
