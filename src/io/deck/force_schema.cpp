#include "io/deck/molecule_parts.hpp"
#include "io/deck/rules.hpp"

namespace lockstep {
namespace {

using namespace rules;

Rule amount(Dimension dimension, double least, double most) {
  return ramped(or_zero(positive(dimension, least, most)));
}
Rule signed_amount(Dimension dimension) { return ramped(positive(dimension, -1e12, 1e12)); }

Rule entry(const char* type, const std::vector<Key>& own) {
  std::vector<Key> keys = {
      {"type", choice({type}), required}, {"name", text()}, {"stages", list(text(), 1, 1e5)}};
  keys.insert(keys.end(), own.begin(), own.end());
  return table(keys);
}

Key coefficients(std::vector<Key> keys, const char* fallback = required) {
  keys.push_back({"cutoff", length()});
  return {"coefficients", dictionary(either(table(keys), choice({"none"}))), fallback};
}

Key cutoff() { return {"cutoff", length(), required}; }
Key mixing() { return {"mixing", choice({"lorentz-berthelot", "geometric"}), "lorentz-berthelot"}; }
Key units() { return {"units", choice({"lj", "metal", "real"})}; }

Rule truncated(const char* type, std::vector<Key> keys) {
  const std::string_view name = type;
  Words truncations = {"none", "shift", "force-shift", "switch"};
  if (name == "lj") truncations.emplace_back("force-switch");
  keys.push_back({"truncation", choice(truncations), "none"});
  keys.push_back({"switch_from", length()});
  if (name != "table") keys.push_back({"tail_correction", boolean(), "false"});
  return entry(type, keys);
}

Rule from_file(const char* type) {
  return entry(type, {{"file", text(), required}, {"elements", dictionary(text())}, units()});
}

}  // namespace

// Coefficients are declared in LAMMPS's order, which is that of PairParameters::values.
Rule force_rule() {
  const Rule inverse_length = amount(Dimension::none, 1e-9, 1e6);
  return typed(
      {truncated("lj", {cutoff(),
                        coefficients({{"epsilon", amount(Dimension::energy, 1e-12, 1e6), required},
                                      {"sigma", amount(Dimension::length, 1e-2, 1e2), required}}),
                        mixing()}),
       truncated("morse", {cutoff(),
                           coefficients({{"d0", amount(Dimension::energy, 1e-12, 1e6), required},
                                         {"alpha", inverse_length, required},
                                         {"r0", amount(Dimension::length, 1e-3, 1e6), required}})}),
       truncated("buckingham",
                 {cutoff(), coefficients({{"a", signed_amount(Dimension::energy), required},
                                          {"rho", ramped(length()), required},
                                          {"c", signed_amount(Dimension::none), required}})}),
       truncated("yukawa", {cutoff(),
                            {"kappa", inverse_length},
                            coefficients({{"a", signed_amount(Dimension::none), required},
                                          {"kappa", inverse_length}}),
                            mixing()}),
       entry("soft", {cutoff(), coefficients({{"a", signed_amount(Dimension::energy), required}}),
                      mixing()}),
       truncated("table", {{"cutoff", length()},
                           {"file", text()},
                           {"keyword", text()},
                           units(),
                           coefficients({{"file", text()}, {"keyword", text()}}, "{default: {}}")}),
       truncated("expression",
                 {cutoff(),
                  {"energy", text(), required},
                  {"coefficients",
                   dictionary(either(dictionary(signed_amount(Dimension::none)), choice({"none"}))),
                   "{default: {}}"}}),
       from_file("eam"), from_file("sw"), from_file("tersoff"), molecule_entries()[0],
       molecule_entries()[1]});
}

}  // namespace lockstep
