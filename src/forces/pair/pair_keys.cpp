#include "forces/pair/pair_keys.hpp"

namespace lockstep {

using namespace rules;

Rule amount(Dimension dimension, double least, double most) {
  return ramped(or_zero(positive(dimension, least, most)));
}
Rule signed_amount(Dimension dimension) { return ramped(positive(dimension, -1e12, 1e12)); }

Key coefficients_key(std::vector<Key> keys, const char* fallback) {
  keys.push_back({"cutoff", length(), "In place of the entry's"});
  return {"coefficients", dictionary(either(table(keys), choice({"none"}))),
          "By species (`Ar`), by pair (`Ar Kr`, in either order) or `default`", fallback};
}

Key coefficient(const char* name, const Rule& rule, const char* symbol) {
  return {name, rule, symbol, required};
}

Key mixing_key() {
  return {"mixing", choice({"lorentz-berthelot", "geometric"}),
          "For σ and cutoffs. LAMMPS's default is `geometric`. ε and A always mix geometrically",
          "lorentz-berthelot"};
}

Rule well_depth() { return amount(Dimension::energy, 1e-12, 1e6); }

Rule inverse_length() { return amount(Dimension::none, 1e-9, 1e6); }

std::vector<Key> truncation_keys(bool force_switch, bool tail) {
  Words truncations = {"none", "shift", "force-shift", "switch", "potential-switch"};
  if (force_switch) truncations.emplace_back("force-switch");
  std::vector<Key> keys = {
      {"truncation", choice(truncations), "How the potential ends at the cutoff", "none"},
      {"switch_from", length(), "Where a switch begins"}};
  if (tail) {
    keys.push_back({"tail_correction", boolean(),
                    "Adds the energy and pressure of a uniform fluid beyond the cutoff. Only with "
                    "`truncation: none` or `potential-switch`, and not with a ramp",
                    "false"});
  }
  return keys;
}

}  // namespace lockstep
