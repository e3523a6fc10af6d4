#include "forces/pair/pair_loop.hpp"
#include "forces/pair/pair_programs.hpp"
#include "forces/pair/pair_table.hpp"

namespace lockstep {
namespace {

class PairForce : public Force {
 public:
  PairForce(const ForceContext& context, const PairPotential& entry)
      : Force(context),
        entry_(entry),
        table_(uploaded(state_.device, pair_table(entry.at(0), state_.units))) {}

  ListNeed needs() const override { return ListNeed::pairs; }

  std::vector<Launch> bind(const Lists& lists) override {
    const kernel::PairForm form = {entry_.style->kernel, static_cast<u32>(entry_.truncation),
                                   static_cast<u32>(entry_.species)};
    return {pair_launch(context_, lists, {form, entry_.longest_cutoff(), table_, no_sites_})};
  }

 protected:
  const PairPotential& entry_;
  Buffer<kernel::PairRow> table_;

 private:
  Sites no_sites_{state_.device};
};

/// The host works out the table of every step of a batch beforehand, so that mixing and truncation
/// follow the ramp just as they would a constant.
class RampedPairForce final : public PairForce {
 public:
  using PairForce::PairForce;

  std::vector<Launch> bind(const Lists& lists) override {
    // Only a minimiser goes on past what was prepared, and its step stands still.
    const auto take_table = [this](const kernel::ForcePass& pass) {
      const std::size_t index = std::min<std::size_t>(pass.elapsed, starts_.size() - 2);
      const u32 count = starts_[index + 1] - starts_[index];
      take_table_(count, 1, tables_, starts_[index], count, table_);
    };
    return {{.queue = take_table, .input = Launch::Input::own_atoms},
            PairForce::bind(lists).front()};
  }

  u32 prepare(const Stage& stage, u64 step, u32 steps) override {
    constexpr std::size_t enough_rows = 1 << 17;
    std::vector<kernel::PairRow> all;
    starts_ = {0};
    for (u32 elapsed = 0; elapsed <= steps && (elapsed <= 1 || all.size() < enough_rows);
         ++elapsed) {
      const auto table = pair_table(entry_.at(stage.progress(step + elapsed)), state_.units);
      if (table.size() > table_.size()) table_.reallocate(table.size());
      all.insert(all.end(), table.begin(), table.end());
      starts_.push_back(static_cast<u32>(all.size()));
    }
    tables_.assign(all);
    return static_cast<u32>(starts_.size()) - 2;
  }

 private:
  Kernel<decltype(kernel::host::take_table)> take_table_{state_.device, force_program(),
                                                         "take_table"};
  Buffer<kernel::PairRow> tables_{state_.device, 0};
  std::vector<u32> starts_;
};

}  // namespace

std::unique_ptr<Force> PairPotential::make_force(const ForceContext& context) const {
  if (ramped()) return std::make_unique<RampedPairForce>(context, *this);
  return std::make_unique<PairForce>(context, *this);
}

}  // namespace lockstep
