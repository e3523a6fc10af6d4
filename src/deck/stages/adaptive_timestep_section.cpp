// The adaptive timestep of a stage.
#include "deck/stages/stage_parts.hpp"
#include "schema/rules.hpp"

namespace lockstep {

Rule adaptive_timestep_rule() {
  using namespace rules;
  return table({{"max_move", positive(Dimension::length, 1e-6, 1e2),
                 "The furthest that an atom should go in one step", required},
                {"every", integer(1, 1e6), "The steps between looks at the atoms", "10"}});
}

AdaptiveTimestep read_adaptive_timestep(const Stage& stage, const Node& stage_node) {
  const Node& node = stage_node["adapt_timestep"];
  if (stage_node.find("steps") == nullptr)
    throw LocatedError(node.key_where,
                       "a stage whose timestep adapts needs 'steps', since nobody knows ahead how "
                       "many a 'time' would take");
  if (stage.deformation.flows() || stage.moves_indenter())
    throw LocatedError(node.key_where,
                       "a strain rate or a moving indenter needs a timestep that stays the same");
  return {node["max_move"].number, node["every"].integer};
}

}  // namespace lockstep
