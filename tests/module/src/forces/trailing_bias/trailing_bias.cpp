#include <fmt/format.h>

#include "forces/force.hpp"
#include "forces/trailing_bias/trailing_bias.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/trailing_bias/kernels.h"
}  // namespace kernel::host

namespace {

struct TrailingBiasPotential final : Potential {
  std::array<u32, 2> ids{};
  double stiffness = 0;
  double start = 0;
  double rate = 0;

  std::string kind() const override { return "trailing-bias"; }
  std::vector<ForceQuantity> quantities() const override { return {{"centre", CENTRE_QUANTUM}}; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;

  void add_reference_terms(const reference::Sum& sum) const override {
    const Vec3 offset = sum.system.separation(ids[1], ids[0]);
    const double stretch = norm(offset) - start;
    for (const u32 id : ids) sum.add_energy(id, stiffness * stretch * stretch / 4);
    sum.add_slope(ids[0], {ids[1], offset, norm(offset)}, stiffness * stretch);
    sum.quantities[0] = start;
  }
};

std::string explain_overstretched(const FaultScene& scene) {
  return fmt::format("the bias on atom {} is too stiff.", scene.label(scene.culprit));
}

class TrailingBiasForce final : public Force {
 public:
  TrailingBiasForce(const ForceContext& context, const TrailingBiasPotential& entry)
      : Force(context),
        bias_{{entry.ids[0], entry.ids[1]},
              static_cast<float>(entry.stiffness / state_.units.force_quantum),
              static_cast<float>(entry.start),
              static_cast<float>(entry.rate)},
        centres_(context.memory<kernel::host::TrailingCentre>("centre", 1)) {
    context_.pass.fault =
        state_.faults.declare({"trailing bias", Fault::Origin::other_force, explain_overstretched});
  }

  std::vector<Launch> bind(const Lists& /*lists*/) override {
    const auto find = [this](const kernel::ForcePass& /*pass*/) {
      ends_.clear();
      owned_.clear();
      state_.launch(find_, state_.atoms, bias_, ends_, owned_);
    };
    const auto pull = [this](const kernel::ForcePass& pass) {
      state_.launch(pull_, 1, bias_, ends_, owned_, centres_, pass, context_.stripes,
                    state_.energies, state_.virials);
    };
    return {{.queue = find, .sums = &ends_},
            {.queue = pull, .pass = context_.pass, .output = Launch::Output::adds}};
  }

 private:
  static Program program() { return {"forces/trailing_bias/kernels.h", {}}; }

  kernel::host::TrailingBias bias_;
  const Buffer<kernel::host::TrailingCentre>& centres_;
  Buffer<kernel::Position> ends_{state_.device, 2 * u64{state_.replica_count()}};
  Buffer<u32> owned_{state_.device, ends_.size()};
  Kernel<decltype(kernel::host::find_ends)> find_{state_.device, program(), "find_ends"};
  Kernel<decltype(kernel::host::pull_ends)> pull_{state_.device, program(), "pull_ends", 1};
};

std::unique_ptr<Force> TrailingBiasPotential::make_force(const ForceContext& context) const {
  return std::make_unique<TrailingBiasForce>(context, *this);
}

class TrailingBiasReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    auto entry = std::make_shared<TrailingBiasPotential>();
    for (std::size_t end = 0; end < 2; ++end) {
      const Node& number = node["atoms"].children[end];
      if (number.integer > source.atom_count)
        throw LocatedError(number.where, "the system has no such atom");
      entry->ids[end] = static_cast<u32>(number.integer - 1);
    }
    entry->stiffness = node["k"].number;
    entry->start = node["start"].number;
    entry->rate = node["rate"].number;
    return {{{.potential = entry}}};
  }
};

}  // namespace

ForceType trailing_bias_type() {
  using namespace rules;
  return {entry_rule("trailing-bias",
                     {{"atoms", list(integer(1, most_atoms), 2, 2), "They count from 1", required},
                      {"k", positive(Dimension::none), "The stiffness", required},
                      {"start", length(), "The centre at step 0", required},
                      {"rate", positive(Dimension::none, 1e-9, 1),
                       "The part of the way that the centre goes in each step", required}}),
          open_as<TrailingBiasReader>};
}

}  // namespace lockstep
