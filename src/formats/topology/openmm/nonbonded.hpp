// The NonbondedForce and the CustomNonbondedForces of a System, as one set of pairs.
#pragma once

#include "formats/molecule_files.hpp"
#include "formats/topology/openmm/custom_energy.hpp"

namespace lockstep {

/// Failures are LocatedErrors.
class OpenmmNonbonded {
 public:
  using Element = OpenmmXml::Element;

  /// `energy` is a kJ/mol in the deck's units.
  OpenmmNonbonded(const OpenmmXml& file, const GlobalParameters& globals, double energy);

  static bool is_nonbonded(std::string_view type) {
    return type == "NonbondedForce" || type == "CustomNonbondedForce";
  }

  const OpenmmSettings& settings() const { return settings_; }
  const std::vector<double>& charges() const { return charges_; }

  /// Particles of one kind have the same parameters in every force, apart from their charges.
  std::vector<u32> kind_of(u32 id) const;
  /// Returns epsilon and sigma of two particles, and the coefficient of -1 / r^4 if there is one.
  PairParameters pair_of(u32 a, u32 b) const;

  /// Adds the exclusions, and the terms of the exceptions.
  void add_exceptions(Topology& topology) const;

 private:
  /// The coefficients of r^-12, -r^-6 and -r^-4 in one force, in OpenMM's units.
  struct Table {
    Element force;
    std::vector<u32> class_of;  ///< By particle.
    std::size_t classes = 0;
    std::vector<std::array<double, 3>> powers;  ///< By two classes.
  };

  std::vector<Element> particles_of(Element force) const;
  /// Returns the charge, sigma and epsilon of each item, with the offsets of global parameters.
  std::vector<std::array<double, 3>> values_of(const std::vector<Element>& items,
                                               const char* offsets, const char* key) const;
  void classify(Table& table, const std::vector<std::vector<double>>& values,
                std::vector<std::vector<double>>& classes, std::size_t most) const;
  void read_standard(Element force);
  void read_custom(Element force);
  void read_electrostatics(Element force);
  void reconcile_settings();

  const OpenmmXml& file_;
  const GlobalParameters& globals_;
  double energy_;
  std::size_t atoms_;
  Element standard_;
  std::vector<double> charges_;
  std::vector<Table> tables_;
  OpenmmSettings settings_;
};

/// Returns epsilon and sigma in the deck's units, from coefficients in OpenMM's.
PairParameters lennard_jones_of_powers(const std::array<double, 3>& powers, double energy);

}  // namespace lockstep
