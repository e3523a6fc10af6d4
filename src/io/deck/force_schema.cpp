#include "io/deck/rules.hpp"

namespace lockstep {

using namespace rules;

Rule force_rule() {
  const Rule coefficients =
      table({{"epsilon", or_zero(positive(Dimension::energy, 1e-12, 1e6)), required},
             {"sigma", or_zero(positive(Dimension::length, 1e-2, 1e2)), required},
             {"cutoff", length()}});
  return table(
      {{"type",
        choice({"lj"}, {"morse", "buckingham", "yukawa", "soft", "table", "expression", "eam", "sw",
                        "tersoff", "coulomb", "topology"}),
        required},
       {"name", text()},
       {"cutoff", length(), required},
       {"coefficients", dictionary(either(coefficients, choice({"none"}))), required},
       {"mixing", choice({"lorentz-berthelot", "geometric"}), "lorentz-berthelot"},
       {"truncation", choice({"none", "shift", "force-shift", "switch", "force-switch"}), "none"},
       {"switch_from", length()},
       {"tail_correction", boolean(), "false"}},
      {"stages"});
}

}  // namespace lockstep
