#pragma once

#include <optional>

#include "dynamics/constraints/constrained_integrator.hpp"
#include "dynamics/minimize/elastic_band.hpp"

namespace lockstep {

inline Program minimizer_program() { return {"dynamics/minimize/kernels.h", {}}; }

/// How far the minimiser has come in a replica.
struct Descent {
  u32 iterations = 0;
  bool converged = false;
};

/// The minimiser. It takes the place of the integrator, and uses the atoms'
/// velocities as its own.
class FireMinimizer {
 public:
  /// `constraints` may be null.
  FireMinimizer(DynamicsState& dynamics, const ConstrainedIntegrator* constraints);

  /// Starts a replica afresh, for the stage that it now has.
  void begin(u32 replica);
  /// Follows `begin` for each replica, in a stage with a band. Throws InstabilityError.
  void begin_band(std::span<const System> images) {
    band_.emplace(dynamics_, minimizer_program(), images, fires_);
  }
  /// Before a batch, and after a good one. The host's copy is the snapshot.
  void send(u64 step);
  std::vector<Descent> fetch();

  /// The actions that it needs of the forces.
  u32 force_actions() const;
  /// Queues the sums and the test of convergence, which use sample 0. If it `moves`, it also
  /// chooses the next move.
  void decide(bool moves, u32 time) const;
  /// Queues that move, which writes the spare positions.
  void move(u32 time) const;

 private:
  struct Constrained {
    const ConstrainedIntegrator& groups;
    Kernel<decltype(kernel::host::project_descent)> project;
    Kernel<decltype(kernel::host::restore_descent)> restore;
  };

  DynamicsState& dynamics_;
  Device& device_ = dynamics_.state.device;
  std::optional<Constrained> constrained_;
  std::optional<ElasticBand> band_;
  std::vector<kernel::host::Fire> fires_;
  Buffer<kernel::host::Fire> device_fires_{device_, 0};
  Buffer<kernel::host::Coupling> targets_{device_, 0};
  Kernel<decltype(kernel::host::sum_descent)> sum_{device_, minimizer_program(), "sum_descent"};
  Kernel<decltype(kernel::host::update_descent)> update_{device_, minimizer_program(),
                                                         "update_descent", 1};
  Kernel<decltype(kernel::host::descend)> descend_{device_, minimizer_program(), "descend"};
};

}  // namespace lockstep
