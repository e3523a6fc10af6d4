#pragma once

#include <memory>

#include "forces/force.hpp"

namespace lockstep {

/// The forces of a run, and the choice of those that act.
class ForceSet {
 public:
  /// `force_field` is a copy of the first model's, and must outlive it.
  ForceSet(DeviceState& state, const Tally& tally, const ForceField& force_field,
           std::span<const Model* const> models);

  /// Chooses the forces of a stage. With `shifted`, they have the energies that the dynamics
  /// samples.
  void select(std::size_t stage, bool shifted);
  /// True if `shifted` makes a difference.
  bool can_shift() const;

  // These concern the chosen forces, and do what those of Force do.
  ListNeed needs() const;
  /// True if a force finds neighbours of its own, beside any list of pairs.
  bool searches_cells() const;
  /// Null unless one force alone needs pairs, and the tuning allows triples.
  Triples* triples(const Tuning& tuning) const;
  double cutoff() const { return cutoff_; }
  std::vector<std::vector<Launch>> bind(const Lists& lists);
  u32 prepare(const Stage& stage, u64 step, u32 steps);
  void follow_search(u32 elapsed);
  void grow(const kernel::Flags& flags);

 private:
  struct Member {
    const ForceEntry& entry;
    std::unique_ptr<Force> force;
    std::shared_ptr<const Potential> shifted;
    std::unique_ptr<Force> shifted_force;  ///< It is made when it is first needed.
  };

  std::vector<Member> members_;
  std::vector<Force*> chosen_;
  std::vector<Force*> launching_;  ///< Those of them that no other has absorbed.
  double cutoff_ = 0;
};

}  // namespace lockstep
