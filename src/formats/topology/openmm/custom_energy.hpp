// The energy of one of OpenMM's custom forces. Programs spell one formula in many ways, so it is
// recognised by its values and not by its text.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "formats/structure/openmm_xml.hpp"
#include "model/expression.hpp"

namespace lockstep {

using EnergyCurve = std::function<double(double)>;

/// The values of a System's global parameters, by name.
using GlobalParameters = std::map<std::string, double>;

/// Everything is in OpenMM's units. Failures are LocatedErrors.
class CustomEnergy {
 public:
  /// `variable` is r or theta. `names` are those of the parameters of one term or pair.
  CustomEnergy(const OpenmmXml& file, OpenmmXml::Element force, const std::string& variable,
               std::vector<std::string> names, const GlobalParameters& globals);

  /// Takes a value for each of the names, and returns all that the curve then depends on.
  std::vector<double> arguments(std::span<const double> values) const;
  EnergyCurve curve(const std::vector<double>& arguments) const {
    return expression_->with(arguments);
  }

  /// Refuses the force, and says which formulas its kind can have.
  LocatedError unknown(std::string_view formulas) const;

 private:
  /// A parameter, a constant, or the entry of a table that one or two parameters choose.
  struct Input {
    std::vector<std::size_t> parameters;
    std::vector<double> table;
    std::size_t columns = 0;
  };

  std::string expanded(std::string_view text, int depth);
  std::string meaning_of(const std::string& name, int depth);
  std::string entry_of(OpenmmXml::Element function, std::string_view arguments);
  std::string symbol_for(const std::string& spelling, const std::function<Input()>& make);

  const OpenmmXml& file_;
  OpenmmXml::Element force_;
  std::string variable_;
  std::vector<std::string> names_;
  const GlobalParameters& globals_;
  std::map<std::string, std::string> definitions_;
  std::map<std::string, std::string> symbols_;  ///< By how the file spells an input.
  std::map<std::string, Input> inputs_;         ///< By symbol.
  std::optional<Expression> expression_;
};

/// Returns the names in one of a force's lists of parameters.
std::vector<std::string> parameter_names(const OpenmmXml& file, OpenmmXml::Element force,
                                         const char* list);
/// Returns the values of so many parameters of a term or a particle.
std::vector<double> parameter_values(const OpenmmXml& file, OpenmmXml::Element item,
                                     std::size_t count);

/// Returns a, b and c if the curve is a / r^12 - b / r^6 - c / r^4.
std::optional<std::array<double, 3>> as_inverse_powers(const EnergyCurve& curve);
/// Returns k and x0 if the curve is k (x - x0)^2 from 0 to `end`.
std::optional<std::array<double, 2>> as_parabola(const EnergyCurve& curve, double end);
/// Likewise for a dihedral angle, whose difference from x0 is taken the short way round.
std::optional<std::array<double, 2>> as_harmonic_torsion(const EnergyCurve& curve);

}  // namespace lockstep
