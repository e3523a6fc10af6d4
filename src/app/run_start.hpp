// What a run starts from: its deck, its folder, and the checkpoint that it resumes.
#pragma once

#include "app/commands.hpp"
#include "io/checkpoint.hpp"

namespace lockstep {

std::filesystem::path folder_for(const Options& options);

struct RunStart {
  Deck deck;  ///< With the checkpoint's system and step, if there is one.
  OutputMarks marks;
};

/// Changes no file. Throws InputError if the run may not write to the folder, or cannot resume.
RunStart prepare_run(const Options& options, const std::filesystem::path& folder);

}  // namespace lockstep
