// Which runs of a sweep a rank has to do, and which of those share launches.
#pragma once

#include "app/run_parts.hpp"

namespace lockstep {

class SweepPlan {
 public:
  /// Reads the deck of each of this rank's runs, so it throws InputError before any starts.
  SweepPlan(const Job& job, const Sweep& sweep);

  /// With those that have ended.
  const std::vector<std::size_t>& own_runs() const { return own_runs_; }
  /// Of all its runs, each once.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// The runs that are left, in sets that suit this device. Each set ascends.
  std::vector<std::vector<std::size_t>> batches(const DeviceInfo& device) const;

 private:
  /// A ladder, or one run.
  using Unit = std::vector<std::size_t>;

  /// Units that can share launches.
  struct Kind {
    u64 atoms = 0;  ///< Of one run.
    std::vector<Unit> units;
  };

  void add(const Job& job, const Sweep& sweep, const Unit& unit);

  std::vector<std::size_t> own_runs_;
  std::vector<std::string> warnings_;
  std::map<std::string, std::size_t> kind_numbers_;
  std::vector<Kind> kinds_;
};

}  // namespace lockstep
