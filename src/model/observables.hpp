// What is measured of a system. Vectors and tensors are in the user's frame.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace lockstep {

/// Sums over the whole cell, as energies.
struct Totals {
  Mat3 kinetic{};                ///< The sum of m v v, whose trace is twice the kinetic energy.
  Mat3 virial{};                 ///< The sum of r f over pairs.
  std::vector<double> energies;  ///< Of each entry of the force field.
};

/// By atom id. An atom's energy is half that of its pairs, and has no part of the tail.
struct AtomResults {
  std::vector<Vec3> forces;
  std::vector<double> energies;
};

struct Evaluation {
  Totals totals;
  AtomResults atoms;
};

struct Thermo {
  u64 step = 0;
  double time = 0;
  std::string stage;
  double temperature = 0;
  double potential = 0;
  double kinetic = 0;
  double volume = 0;
  double density = 0;
  double virial = 0;
  double tail = 0;
  Mat3 pressure{};  ///< With the tail's.
};

struct ThermoColumn {
  std::string_view name;
  double (*value)(const Thermo&);
};

/// The numbers between `time` and `stage` in every row.
std::span<const ThermoColumn> standard_columns();
/// Those that a deck may ask for.
std::span<const ThermoColumn> further_columns();
const ThermoColumn& further_column(std::string_view name);

/// Turns totals into thermodynamic quantities.
class Thermometer {
 public:
  explicit Thermometer(const Model& model);

  Thermo read(const Totals& totals, const Stage& stage, u64 step, double time) const;

 private:
  UnitSystem units_;
  std::size_t atoms_;
  double volume_;
  double density_;
  std::vector<Tail> tails_;  ///< For each stage.
};

struct Frame {
  u64 step = 0;
  double time = 0;
  System system;
  AtomResults results;  ///< Empty unless the trajectory asks for them.
};

/// Gives a frame, once. The work of that can be left to the thread that writes it.
using PendingFrame = std::function<Frame()>;

}  // namespace lockstep
