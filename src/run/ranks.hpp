#pragma once

#include <memory>

#include "cli/program.hpp"
#include "parallel/metered_transport.hpp"
#include "run/launcher.hpp"

namespace lockstep {

/// The processes of a run: those that an MPI launcher has started, or else this one alone. Only the
/// first rank prints. The methods that are not const are collective: every rank must call them.
class Ranks {
 public:
  /// Silences all ranks but the first. This needs no MPI, so even a wrong command line is reported
  /// only once.
  static void quieten();
  /// Joins the launcher's other ranks, until the program ends. Throws ResourceError if that needs
  /// the MPI plug-in and it is missing.
  static Ranks& join();
  /// Returns this process by itself, whatever has launched it.
  static Ranks& single();

  u32 count() const { return world_ ? world_->ranks() : 1; }
  u32 own() const { return world_ ? world_->rank() : 0; }
  bool first() const { return own() == 0; }
  /// Returns null if there is only one rank.
  World* world() const { return world_.get(); }
  /// Likewise. All messages go through this.
  MeteredTransport* transport() const { return transport_.get(); }

  /// Wraps all of a command's work. An error that the other ranks cannot know of aborts them all.
  void guard(const std::function<void()>& work, bool json);
  /// Does work that has no communication. If it throws on any rank, all ranks throw the error of
  /// the lowest rank that failed.
  void together(const std::function<void()>& work);
  /// Does a simulation's work, in which bad input or an instability arises on all ranks at once, so
  /// that `guard` need not abort for those.
  void alike(const std::function<void()>& work);

  bool any(bool value);
  /// True if all ranks have the same value.
  bool agree_on(u64 value);
  /// Returns an array with the value of each rank.
  Json gather(const Json& value);

 private:
  Ranks() = default;
  explicit Ranks(const JobLaunch& launch);

  std::unique_ptr<World> world_;
  std::unique_ptr<MeteredTransport> transport_;
  bool all_failed_ = false;
};

}  // namespace lockstep
