#include "forces/pme/redistribution.hpp"

namespace lockstep {

MeshLayout::MeshLayout(const DeviceState& state, u32 stride, const Overlap& overlap)
    : stride_(stride), runs_(state.device, 0) {
  const Domain& domain = state.domain;
  std::vector<kernel::host::MeshRun> runs;
  u32 words = 0;
  for (u32 peer = 0; peer < domain.ranks(); ++peer) {
    overlap((domain.rank() + 1 + peer) % domain.ranks(), [&](u32 place, u32 length) {
      if (length > 0) runs.push_back({place, words, length});
      words += length;
    });
    first_runs_.push_back(static_cast<u32>(runs.size()));
    first_words_.push_back(words);
  }
  runs_.assign(runs);
}

void Redistribution::operator()(const RawBuffer& source, const MeshLayout& from,
                                const RawBuffer& target, const MeshLayout& to,
                                kernel::host::RunMove move) {
  const u32 team = state_.device.info().gpu ? 32 : 1;
  const auto launch = [&](const MeshLayout& layout, u32 first_peer, u32 end_peer,
                          const RawBuffer& array, const Buffer<u32>& packed, u32 shift, u32 how) {
    const u32 first = layout.first_runs_[first_peer], count = layout.first_runs_[end_peer] - first;
    if (count > 0)
      move_(u64{count} * team, 1, layout.runs_, first, count, team, layout.stride_, AsWords{array},
            packed, shift, how);
  };
  const u32 own = state_.domain.ranks() - 1;
  if (out_.size() < from.first_words_.back()) out_.reallocate(from.first_words_.back());
  launch(from, 0, own + 1, source, out_, 0, kernel::host::RUNS_PACK);
  state_.domain.trade(out_, from.first_words_, in_, to.first_words_);
  launch(to, own, own + 1, target, out_, from.first_words_[own] - to.first_words_[own], move);
  // Several peers may add to one word.
  const u32 at_once = move == kernel::host::RUNS_ADD ? 1 : own;
  for (u32 peer = 0; peer < own; peer += at_once)
    launch(to, peer, peer + at_once, target, in_, 0, move);
}

}  // namespace lockstep
