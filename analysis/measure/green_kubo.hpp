// Green and Kubo: a transport coefficient is the integral of a flux's autocorrelation.
#pragma once

#include "measure/analysis.hpp"

namespace lockstep {

/// How messages, columns and plots speak of a coefficient.
struct TransportWords {
  std::string name;    ///< This is a word such as "viscosity".
  std::string letter;  ///< This is its symbol in formulas.
  std::string unit;
  std::string flux;
  std::string flux_unit;
  std::string medium;          ///< The relation holds in this, such as "a bulk fluid".
  std::string slow_decay;      ///< This says why the correlation may outlast the run.
  bool may_oscillate = false;  ///< True if the correlation can go on after it crosses zero.
};

/// The chosen rows of a run in equilibrium.
class GreenKubo {
 public:
  /// The table and the settings must outlive this. Throws InputError if the relation does not hold.
  GreenKubo(const ThermoTable& table, const Settings& settings, std::vector<u64> rows,
            TransportWords transport);

  double temperature() const { return temperature_; }
  double volume() const { return mean_of(table_.values("volume", rows_)); }

  /// Averages the correlations of equivalent fluxes, and integrates that times `factor`. If `parts`
  /// has a suffix for each flux, each also gets a result of its own. Throws InputError.
  Result integrate(const std::vector<std::vector<double>>& fluxes, double factor,
                   const std::vector<std::string>& parts = {}) const;

 private:
  void require_equilibrium() const;
  std::size_t usual_lags(const MeanCurve& correlation, std::size_t most) const;

  const ThermoTable& table_;
  const Settings& settings_;
  std::vector<u64> rows_;
  TransportWords transport_;
  double spacing_;
  double temperature_ = 0;
};

}  // namespace lockstep
