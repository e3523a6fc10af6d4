#include "forces/force_types.hpp"

#include <algorithm>

#include "forces/ace/ace_model.hpp"
#include "forces/adp/adp_model.hpp"
#include "forces/coulomb/coulomb_entry.hpp"
#include "forces/eam/eam_potential.hpp"
#include "forces/external/external_potential.hpp"
#include "forces/meam/meam_model.hpp"
#include "forces/nep/nep_model.hpp"
#include "forces/pair/pair_entry.hpp"
#include "forces/pair/styles/zbl.hpp"
#include "forces/three_body/three_body_potential.hpp"
#include "forces/topology/topology_entry.hpp"
#include "forces/vashishta/vashishta_model.hpp"

namespace lockstep {

std::vector<ForceType>& force_types() {
  static std::vector<ForceType> types = [] {
    std::vector<ForceType> all;
    for (const PairStyle* style : pair_styles()) all.push_back(pair_type(*style));
    all.push_back(zbl_type());
    all.push_back(eam_type());
    all.push_back(adp_type());
    all.push_back(meam_type());
    for (const ThreeBodyStyle* style : three_body_styles()) all.push_back(three_body_type(*style));
    all.push_back(vashishta_type());
    all.push_back(nep_type());
    all.push_back(ace_type());
    all.push_back(external_type());
    all.push_back(coulomb_type());
    all.push_back(topology_type());
    return all;
  }();
  return types;
}

const ForceType& force_type(const std::string& name) {
  const std::vector<ForceType>& types = force_types();
  return types.at(
      static_cast<std::size_t>(std::ranges::find(types, name, &ForceType::name) - types.begin()));
}

Rule force_rule() {
  std::vector<Rule> tables;
  for (const ForceType& type : force_types()) tables.push_back(type.rule);
  return rules::typed(std::move(tables));
}

}  // namespace lockstep
