// What is measured of a system. Vectors and tensors are in the user's frame.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/freedom.hpp"
#include "model/model.hpp"

namespace lockstep {

struct GroupTotals {
  double twice_kinetic = 0;
  Vec3 force;
  double heat = 0;  ///< That its thermostats have added since step 0.
};

struct IndenterTotals {
  double energy = 0;
  Vec3 force;  ///< The atoms exert this on the indenter.
};

/// The box at one step.
struct Shape {
  UpperTriangular edges{};  ///< Without the padding of open axes.
  UpperTriangular strain{};
  double volume = 0;
};

/// Of a system that has this box.
Shape shape_of(const System& system, const UpperTriangular& edges);

/// Sums over the whole cell, as energies.
struct Totals {
  Mat3 kinetic{};                  ///< The sum of m v v, whose trace is twice the kinetic energy.
  Mat3 virial{};                   ///< The sum of r f over pairs.
  std::vector<double> energies;    ///< Of each entry of the force field.
  std::vector<double> quantities;  ///< Those of each entry's potential, one entry after another.
  Vec3 heat_flux;  ///< This is an energy times a velocity. It is zero unless a column needs it.

  // A plain model has none of these.
  double walls = 0;
  double restraints = 0;
  IndenterTotals indenter;
  double work = 0;  ///< Done on the system since step 0.
  u64 swaps = 0;    ///< Accepted since step 0.
  std::vector<GroupTotals> groups;
  std::vector<double> bath_heats;  ///< That each named thermostat has added since step 0.
  std::optional<Shape> shape;
};

/// By atom id. An atom's energy is half that of its pairs, and has no part of the tail.
struct AtomResults {
  std::vector<Vec3> forces;
  std::vector<double> energies;
  std::vector<Mat3> virials;  ///< Empty unless the trajectory has the stress.
};

struct Evaluation {
  Totals totals;
  AtomResults atoms;
};

struct Thermo {
  u64 step = 0;
  double time = 0;
  double timestep = 0;
  std::string stage;
  double temperature = 0;
  double potential = 0;
  double kinetic = 0;
  double volume = 0;
  double density = 0;
  double virial = 0;
  double tail = 0;
  Mat3 pressure{};  ///< With the tail's.
  int dimension = 3;
  double walls = 0;
  double restraints = 0;
  double heat = 0;
  double work = 0;
  u64 swaps = 0;
  Vec3 heat_flux;
  IndenterTotals indenter;
  Vec3 indenter_center;  ///< It is zero in a stage that has no indenter.
  Shape shape;
  std::map<std::string, double> by_name;  ///< The columns of groups and of the force field.

  double mean_pressure() const { return trace(pressure) / dimension; }
  /// The value of a column that a deck may ask for.
  double column(const std::string& name) const;
};

struct ThermoColumn {
  std::string_view name;
  double (*value)(const Thermo&);
};

/// The numbers between `time` and `stage` in every row.
std::span<const ThermoColumn> standard_columns();
/// Those that a deck may ask for.
std::span<const ThermoColumn> further_columns();
/// These are in the order of UpperTriangular.
constexpr std::array<const char*, 6> pressure_columns = {"pxx", "pyy", "pzz", "pxy", "pxz", "pyz"};
/// Each group has a column for each of these, named as in `temperature_grip`.
constexpr std::array<std::string_view, 6> group_quantities = {"temperature", "kinetic", "heat",
                                                              "fx",          "fy",      "fz"};

/// A column that the force field gives: a term of the energy, or a quantity that an entry names.
struct ForceColumn {
  std::string name;
  std::vector<double> Totals::*values;
  std::vector<std::size_t> indices;  ///< Entries with one name add up.
};

std::vector<ForceColumn> force_columns(const ForceField& force_field);

/// The tail of each stage, for a volume of 1. Its energy goes as 1 / V, and its pressure as 1 /
/// V^2.
std::vector<Tail> unit_tails(const Model& model);

/// Turns totals into thermodynamic quantities.
class Thermometer {
 public:
  explicit Thermometer(const Model& model);

  Thermo read(const Totals& totals, const Stage& stage, u64 step, double time) const;

 private:
  UnitSystem units_;
  std::vector<std::string> groups_, baths_;
  Freedom freedom_;
  int dimension_;
  Shape shape_;                             ///< At the start.
  double amount_ = 0;                       ///< Density times volume.
  std::vector<Tail> tails_;                 ///< For each stage.
  std::vector<ForceColumn> force_columns_;  ///< Those that the deck asks for.
  std::vector<std::size_t> work_quantities_;
};

/// One try at swapping a run's atoms with those of the next replica.
struct SwapAttempt {
  u64 step = 0;
  double probability = 0;
  bool accepted = false;
};

struct Frame {
  u64 step = 0;
  double time = 0;
  System system;
  AtomResults results;  ///< Empty unless the trajectory asks for them.
  std::size_t stage = 0;
};

/// Each atom's stress times volume, with LAMMPS's sign: the sum is -PV, less the tail's part.
std::vector<Mat3> atom_stresses(const Frame& frame, const Model& model);

/// Gives a frame, once. The work of that can be left to the thread that writes it.
using PendingFrame = std::function<Frame()>;

}  // namespace lockstep
