#pragma once

#include <filesystem>
#include <fstream>
#include <future>
#include <optional>

#include "io/deck/deck.hpp"
#include "io/h5md_writer.hpp"

namespace lockstep {

/// Throws InputError if a run may not write to this folder.
void require_usable_folder(const std::filesystem::path& folder, bool overwrite);

/// The files of one run. Failures are ResourceErrors.
class RunFolder {
 public:
  /// Removes the files of an earlier run, and no others.
  RunFolder(std::filesystem::path folder, const Deck& deck);

  void add(const Thermo& row);
  /// A thread writes the frame while the run goes on. This waits only for the frame before it.
  void add(PendingFrame frame);
  void flush_rows();

  /// Waits for the last frame, and writes the XDMF file.
  void finish();
  void write_summary(const std::string& json) const;

 private:
  void wait_for_frame();

  std::filesystem::path folder_;
  const Model& model_;
  std::ofstream thermo_;
  std::optional<H5mdWriter> trajectory_;
  std::vector<double> frame_times_;
  std::future<double> pending_frame_;  ///< Gives its time.
};

}  // namespace lockstep
