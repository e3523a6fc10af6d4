#include "forces/named/named_atoms.hpp"

#include <algorithm>

namespace lockstep {

NamedAtoms::NamedAtoms(const ForceContext& context, const std::vector<u32>& ids)
    : state_(context.state), stripes_(context.stripes), ids_(ids) {}

u32 NamedAtoms::place_of(u32 id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  return found != ids_.end() && *found == id ? static_cast<u32>(found - ids_.begin()) : NEVER;
}

std::vector<Launch> NamedAtoms::after_gathering(std::vector<Launch> launches) const {
  const auto gather = [this](const kernel::ForcePass& pass) { launch(gather_, ids_.size(), pass); };
  if (state_.domain.split())
    launches.insert(launches.begin(), {.queue = gather, .sums = &gathered_});
  return launches;
}

std::vector<Launch> NamedAtoms::around(std::vector<Launch> launches) const {
  const auto deliver = [this](const kernel::ForcePass& pass) {
    if (state_.domain.split() || (pass.actions & TALLY_SHARES) != 0)
      launch(deliver_, ids_.size(), pass);
  };
  launches.back().sums = &owed_;
  launches.push_back(
      {.queue = deliver, .output = Launch::Output::adds, .order = Launch::Queue::after_aside});
  return after_gathering(std::move(launches));
}

std::vector<u32> distinct(std::vector<u32> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace lockstep
