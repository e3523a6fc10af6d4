// What a run starts from: its deck, its folder, and the checkpoint that it resumes.
#pragma once

#include "deck/deck.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "run/job.hpp"

namespace lockstep {

struct RunStart {
  Deck deck;  ///< Its model has the checkpoint's system and step, if there is a checkpoint.
  OutputMarks marks;
  bool same_deck = false;  ///< True if the deck is the checkpoint's, to the letter.
  std::string notes;       ///< These lines tell the user where the run starts.
};

/// Throws InputError if a run or a sweep may not write to the request's folder.
void require_usable_folder(const RunRequest& request, bool for_sweep);

/// Builds a deck. The context has the deck to resume, and checks that the device has room.
using DeckReader = std::function<Deck(DeckContext)>;

/// Finds where the run in this folder starts, and changes no file. `ranks` is the number that share
/// its box. Throws InputError if the run would destroy an input, or cannot resume.
RunStart prepare_run(const Job& job, const std::filesystem::path& folder, u32 ranks,
                     const DeckReader& read);

/// Prepares the run of a job that is no sweep on all its ranks, and reports the deck's warnings.
/// Only the first rank builds the deck, and the others get its outline.
RunStart prepare_single_run(const Job& job, const DeckReader& read);

/// Returns the folder's summary if its run has finished and the deck asks for nothing more.
std::optional<Json> finished_summary(const RunStart& start, const std::filesystem::path& folder);

}  // namespace lockstep
