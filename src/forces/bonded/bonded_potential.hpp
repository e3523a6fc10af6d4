#pragma once

#include <algorithm>

#include "model/bonded_term.hpp"
#include "model/potential.hpp"

namespace lockstep {

/// The terms of one family.
struct BondedPotential final : Potential {
  std::vector<BondedTerm> terms;
  std::vector<CorrectionMap> maps;

  std::string kind() const override { return "bonded"; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  /// Equal shares of the virial give the flux of a pair, but not that of an angle.
  bool has_heat_flux() const override {
    return std::ranges::all_of(terms, [](const BondedTerm& term) { return term.count() == 2; });
  }
};

/// Its force gets the terms from that of the first rank.
inline void carry(Wire& /*wire*/, BondedPotential& /*potential*/) {}

}  // namespace lockstep
