#include "run/job.hpp"

#include <fmt/format.h>

#include "core/hash.hpp"
#include "lockstep/errors.hpp"
#include "run/device_choice.hpp"
#include "run/run_start.hpp"
#include "run/sweep/sweep_folder.hpp"

namespace lockstep {

void run_job(Job& job, Json& summary) {
  const RunRequest& request = job.request;
  Ranks& ranks = job.ranks;
  Node deck;
  std::optional<Sweep> sweep;
  ranks.together([&] {
    job.device = device_for_rank(request.devices, ranks.world());
    deck = parse_deck_text(read_deck_text(request.deck), request.deck, request.overrides);
    sweep = Sweep::of(deck, request.deck, request.overrides);
    job.first_release_sweep = sweep && request.resume && holds_first_release_sweep(request.folder);
    if (!ranks.first()) return;
    if (!job.lock.emplace(request.folder).held())
      job.front_end.warning(
          fmt::format("this file system has no locks, so nothing keeps a second run out of '{}'",
                      request.folder.string()));
    require_usable_folder(request, sweep.has_value());
  });
  const bool same =
      ranks.agree_on(hash_text(emit_yaml(deck) + fmt::format("{} {} {}", request.folder.string(),
                                                             request.stop_at, request.resume)));
  ranks.together([&] {
    if (!same)
      throw InputError(
          "the ranks have different decks or options. To let each run by itself, set "
          "LOCKSTEP_MPI=off");
  });
  sweep ? run_sweep(job, *sweep, summary) : run_single(job, deck, summary);
}

}  // namespace lockstep
