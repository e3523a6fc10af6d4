#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/system.hpp"

namespace lockstep {

class Force;
struct ForceContext;
namespace reference {
struct Sum;
}

/// Stands for no cutoff, in vacuum. No box is wide enough for it to matter.
constexpr double no_cutoff = 1e9;

/// What a uniform fluid beyond the cutoffs would add, in energy and in energy per volume.
struct Tail {
  double energy = 0;
  double pressure = 0;
};

/// A number that a force reports besides its energy. Its kernels add it to a total, in whole
/// quanta.
struct ForceQuantity {
  std::string name;
  double quantum = 1;
  /// True if it is always a column, and has no entry's name before its own.
  bool standalone = false;
  /// True if it is work that was done on the system since step 0.
  bool work = false;
};

/// The parameters of one entry of the force field, which never change. Each folder of src/forces
/// has its own kind. Only the first three methods are needed, and the others describe special
/// abilities.
class Potential {
 public:
  virtual ~Potential() = default;

  /// A word for the kernels that it runs. The tuner remembers its choices by it.
  virtual std::string kind() const = 0;
  /// Puts it on a device. The potential outlives the force.
  virtual std::unique_ptr<Force> make_force(const ForceContext& context) const = 0;
  /// Evaluates it in double precision, with no formula of the kernels'.
  virtual void add_reference_terms(const reference::Sum& sum) const = 0;

  /// Each can be a column of thermo.csv, named as in `entry_quantity`.
  virtual std::vector<ForceQuantity> quantities() const { return {}; }

  /// The neighbour list and the ghosts reach at least this far.
  virtual double longest_cutoff() const { return 0; }
  /// The cutoff between two species, or zero if they do not interact.
  virtual double cutoff(std::size_t /*a*/, std::size_t /*b*/) const { return 0; }
  virtual bool acts_between(std::size_t a, std::size_t b) const { return cutoff(a, b) > 0; }
  /// True if it is a whole model of its species, to which another is not added by mistake.
  virtual bool many_body() const { return false; }
  /// True if another program gives its forces, whose bits Lockstep cannot promise.
  virtual bool external() const { return false; }
  /// True if its launches give all of the heat flux.
  virtual bool has_heat_flux() const { return false; }
  /// True if its parameters change over a stage.
  virtual bool ramped() const { return false; }

  virtual void add_tail(std::optional<Tail>& /*total*/, const std::vector<u64>& /*species_counts*/,
                        double /*volume*/) const {}
  /// The potential whose energy is the integral of these forces, or null if that is this one.
  virtual std::shared_ptr<const Potential> shifted() const { return nullptr; }

  /// For an exchange between replicas whose potentials differ. `other` is this entry of another
  /// replica, and has measured the `quantities`. Returns how much more energy this potential would
  /// give that replica's atoms than `other` does.
  virtual double energy_above(const Potential& /*other*/,
                              std::span<const double> /*quantities*/) const {
    return 0;
  }

  virtual bool has_mesh() const { return false; }
  /// The points of that mesh, in a stage that begins with this box.
  virtual std::array<u32, 3> mesh_for(const Box& /*box*/) const { return {}; }

  /// The size at which pictures draw a species.
  virtual std::optional<double> diameter(std::size_t /*species*/) const { return std::nullopt; }
  /// Says what to do if the force between two species is out of range at this distance, where the
  /// potential knows better than the usual advice.
  virtual std::optional<std::string> advice(std::size_t /*a*/, std::size_t /*b*/,
                                            double /*distance*/) const {
    return std::nullopt;
  }
};

}  // namespace lockstep
