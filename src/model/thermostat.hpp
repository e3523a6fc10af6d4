#pragma once

#include <optional>
#include <string>

#include "model/zone.hpp"

namespace lockstep {

constexpr u32 all_axes = 7;

class Draws;
struct Thermostat;

/// A value that may be ramped over a stage.
struct Setpoint {
  double from = 0;
  double to = 0;

  double at(double progress) const { return from + (to - from) * progress; }
  bool operator==(const Setpoint&) const = default;
};

/// One method of holding a temperature. Each has a file in dynamics/thermostat.
struct ThermostatStyle {
  /// The members of a kernel's ThermostatRecord that follow from tau.
  struct Rates {
    double damping;
    u32 substeps = 0;
  };
  /// The members of a kernel's Coupling that one thermostat has.
  struct Drive {
    double thermal;
    double kick = 0;
  };
  /// The deck's key at fault, and what is wrong with it.
  struct Objection {
    const char* key;
    const char* text;
  };

  const char* type;   ///< As a deck names it.
  const char* title;  ///< As a message names it.
  u32 kernel;         ///< Its ThermostatKind.
  /// A thermostat that scales velocities acts at least so often in each tau. One with 0 here acts
  /// on each atom in every step, by friction and noise.
  double couplings_per_tau = 0;
  bool stochastic = true;
  bool has_chain = false;  ///< True if it has variables of its own.
  /// `lapse` is the time between two couplings, over tau.
  Rates (*rates)(double lapse);
  /// For one coupling. A thermostat with friction has none.
  Drive (*drive)(double thermal_energy, double damping, double freedom, Draws& draws) = nullptr;
  /// It may be null.
  std::optional<Objection> (*check)(const Thermostat& thermostat, double timestep) = nullptr;
};

struct Thermostat {
  const ThermostatStyle* style;
  Setpoint temperature;
  double tau = 1;
  u32 group = 0;
  u32 axes = all_axes;         ///< Bits of the components of the velocity that it acts on.
  std::optional<Zone> region;  ///< It acts only on those atoms of its group that are in here.
  std::string name;            ///< If it has one, its heat is counted apart from its group's.

  /// True if it acts on every velocity of the system.
  bool acts_on_all() const { return group == 0 && axes == all_axes && !region; }
  /// True if it works by scaling velocities, and so cannot create any.
  bool scales_velocities() const { return style->couplings_per_tau > 0; }
  bool has_friction() const { return !scales_velocities(); }
  bool has_chain() const { return style->has_chain; }
};

}  // namespace lockstep
