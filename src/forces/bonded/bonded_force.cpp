#include <fmt/format.h>

#include "forces/bonded/bonded_tables.hpp"
#include "forces/force.hpp"
#include "state/held_terms.hpp"

namespace lockstep {
namespace {

std::string explain_torn_bond(const FaultScene& scene) {
  return fmt::format(
      "a bonded term of atom {} is stretched or straightened too far, or reaches half across the "
      "box.\n  {}",
      scene.label(scene.culprit), scene.remedy());
}

/// Neighbouring threads then take one branch. Returns where each formula begins.
std::vector<u32> sorted_by_formula(std::vector<kernel::host::BondedRecord>& records) {
  std::map<u32, u32> numbers;
  for (const auto& record : records)
    numbers.try_emplace(record.kind, static_cast<u32>(numbers.size()));
  return sort_into_kinds(records, static_cast<u32>(numbers.size()),
                         [&](const auto& record) { return numbers.at(record.kind); });
}

class BondedForce final : public Force {
 public:
  BondedForce(const ForceContext& context, const BondedPotential& entry)
      : Force(context), entry_(entry) {
    context_.pass.fault =
        state_.faults.declare({"bonded term", Fault::Origin::other_force, explain_torn_bond});
  }

  /// One launch does the terms of all families.
  std::vector<const Force*> absorb(std::span<const Force* const> others) override {
    std::vector<const Force*> absorbed;
    std::vector<BondedTables::Entry> entries = {{context_.pass.entry, entry_}};
    for (const Force* other : others) {
      const auto* bonded = dynamic_cast<const BondedForce*>(other);
      if (bonded == nullptr) continue;
      absorbed.push_back(other);
      entries.push_back({bonded->context_.pass.entry, bonded->entry_});
    }
    BondedTables tables;
    state_.domain.from_first([&] { tables = {entries, state_.units.force_quantum}; });
    std::vector<u32> starts = {0, static_cast<u32>(tables.records.size())};
    if (state_.domain.split()) {
      starts = sorted_by_formula(tables.records);
    } else {
      first_ids_.assign(tables.first_ids);
    }
    terms_.assign(tables.records, starts);
    state_.domain.share([&](Wire& wire) { wire(tables.values); });
    values_.assign(tables.values);
    return absorbed;
  }

  std::vector<Launch> bind(const Lists& /*lists*/) override {
    shares_.reallocate(state_.references.size() * (state_.keeps_virials ? SHARE_WORDS : 1));
    return {{[this](const kernel::ForcePass& pass) { queue(pass); }, context_.pass,
             Launch::Output::adds_atomically}};
  }

  void follow_search(u32 /*elapsed*/) override {
    if (!state_.domain.split()) return;
    terms_.follow_search();
    const u32 chunks = divide_up(terms_.count(), CHUNK_TERMS);
    if (first_ids_.size() < chunks) first_ids_.reallocate(2 * u64{chunks});
    if (chunks > 0) find_first_ids_(chunks, 1, terms_.records(), terms_.count(), first_ids_);
  }

 private:
  void queue(const kernel::ForcePass& pass) const {
    const u32 replicas = state_.replica_count();
    if (const u32 count = terms_.count(); count > 0) {
      forces_(u64{divide_up(count, CHUNK_TERMS)} * forces_.group_size(), replicas, state_.replicas,
              state_.now.positions, state_.references, state_.topology.slots_by_id,
              terms_.records(), count, first_ids_, values_, state_.forces, pass, context_.stripes,
              shares_);
    }
    if ((pass.actions & TALLY_SHARES) == 0) return;
    finalize_(state_.atoms, replicas, state_.replicas, shares_, pass, context_.stripes,
              state_.energies, state_.virials);
  }

  const BondedPotential& entry_;
  HeldTerms<kernel::host::BondedRecord> terms_{state_, MOST_TERM_ATOMS, MOST_TERM_ATOMS};
  Buffer<u32> first_ids_{state_.device, 0};
  Buffer<float> values_{state_.device, 0};
  Buffer<i64> shares_{state_.device, 0};
  Kernel<kernel::host::BondedSignature> forces_ = load_fitting<kernel::host::BondedSignature>(
      state_.device, "bonded_forces",
      state_.device.info().backend == Backend::cpu ? 1 : CHUNK_TERMS, bonded_program);
  Kernel<decltype(kernel::host::finalize_shares)> finalize_{
      state_.device, bonded_program(forces_.group_size()), "finalize_shares"};
  Kernel<decltype(kernel::host::find_first_ids)> find_first_ids_{
      state_.device, bonded_program(forces_.group_size()), "find_first_ids"};
};

}  // namespace

std::unique_ptr<Force> BondedPotential::make_force(const ForceContext& context) const {
  return std::make_unique<BondedForce>(context, *this);
}

}  // namespace lockstep
