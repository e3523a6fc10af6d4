// checkpoint.h5, laid out as docs/restart.md says.
#pragma once

#include <filesystem>

#include <string>

#include "core/version.hpp"
#include "model/system.hpp"

namespace lockstep {

/// The steps of the last row and frame that a run has written, or -1.
struct OutputMarks {
  i64 row = -1;
  i64 frame = -1;
};

struct Checkpoint {
  System system;
  u64 step = 0;
  double time = 0;
  std::string units;
  std::string deck;  ///< As run.
  u64 seed = 0;      ///< The model's, which may have an earlier state mixed in.
  OutputMarks marks;
  int arithmetic = arithmetic_version;
};

/// Replaces the file in one step. After a ResourceError, the earlier one is whole.
void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

/// Throws InputError for a file that is damaged or of a later format.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace lockstep
