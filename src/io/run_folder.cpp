#include "io/run_folder.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "core/errors.hpp"
#include "io/text.hpp"
#include "io/thermo_csv.hpp"
#include "io/xdmf.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr const char* summary_name = "summary.json";
constexpr const char* thermo_name = "thermo.csv";
constexpr const char* trajectory_name = "trajectory.h5";
constexpr const char* xdmf_name = "trajectory.xdmf";
constexpr const char* deck_name = "deck.yaml";

}  // namespace

void require_usable_folder(const fs::path& folder, bool overwrite) {
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder))
    throw InputError(
        fmt::format("'{}' is a file, so it cannot be the run's folder", folder.string()));
  if (!overwrite && !fs::is_empty(folder)) {
    throw InputError(fmt::format(
        "the folder '{}' is not empty. Use --output for another, or --overwrite to replace its run",
        folder.string()));
  }
}

RunFolder::RunFolder(fs::path folder, const Deck& deck)
    : folder_(std::move(folder)), model_(deck.model) {
  fs::create_directories(folder_);
  for (const char* name : {summary_name, thermo_name, trajectory_name, xdmf_name})
    fs::remove(folder_ / name);
  write_file(folder_ / deck_name, deck.as_run);
  if (model_.output.thermo) {
    thermo_.open(folder_ / thermo_name, std::ios::binary);
    thermo_ << thermo_header(*model_.output.thermo);
    flush_rows();
  }
  if (model_.output.trajectory)
    trajectory_.emplace(folder_ / trajectory_name, model_, *model_.output.trajectory, deck.as_run);
}

void RunFolder::add(const Thermo& row) {
  if (model_.output.thermo) thermo_ << thermo_line(*model_.output.thermo, row);
}

void RunFolder::flush_rows() {
  if (model_.output.thermo && !thermo_.flush()) {
    throw ResourceError(fmt::format("cannot write '{}': {}", (folder_ / thermo_name).string(),
                                    std::strerror(errno)));
  }
}

void RunFolder::add(PendingFrame frame) {
  wait_for_frame();
  if (!trajectory_) return;
  pending_frame_ = std::async(std::launch::async,
                              [writer = &*trajectory_, pending = std::move(frame)]() mutable {
                                const Frame whole = std::exchange(pending, {})();
                                writer->append(whole);
                                return whole.time;
                              });
}

void RunFolder::wait_for_frame() {
  if (pending_frame_.valid()) frame_times_.push_back(pending_frame_.get());
}

void RunFolder::finish() {
  // The frames that were written get their XDMF even if the last one failed.
  const auto close = [this] {
    trajectory_.reset();
    if (!model_.output.trajectory) return;
    write_file(folder_ / xdmf_name, xdmf_text(trajectory_name, model_.system.atoms.size(),
                                              *model_.output.trajectory, frame_times_));
  };
  try {
    wait_for_frame();
  } catch (const ResourceError&) {
    close();
    throw;
  }
  close();
  flush_rows();
}

void RunFolder::write_summary(const std::string& json) const {
  write_file(folder_ / summary_name, json);
}

}  // namespace lockstep
