#include "deck/stages/elastic_section.hpp"

#include <algorithm>

#include "schema/rules.hpp"

namespace lockstep {

Rule elastic_rule() {
  using namespace rules;
  return table(
      {{"strain", positive(Dimension::none, 1e-5, 0.1),
        "The size of each strain. Default: 0.001 if the stage minimises, and otherwise 0.01"},
       {"case", integer(0, 11),
        "Runs only one strain. They count from 0, in the order +x, −x, +y, −y, +z, −z, "
        "+xy, −xy, +xz, −xz, +yz, −yz"}});
}

std::vector<std::size_t> elastic_cases(bool flat) {
  std::vector<std::size_t> cases;
  for (std::size_t number = 0; number < 12; ++number) {
    if (!flat || upper_column[number / 2] < 2) cases.push_back(number);
  }
  return cases;
}

void read_elastic(Stage& stage, const Node& node) {
  refuse_keys(node, {"deform", "barostat", "move"}, "'elastic'");
  if (const Node* minimize = node.find("minimize"))
    refuse_keys(*minimize, {"pressure"}, "'elastic'");
  if (!stage.minimization && node.find("steps") == nullptr && node.find("time") == nullptr) {
    refuse_keys(node, {"thermostat", "remove_drift"},
                "'elastic' in a stage with no 'steps' or 'time'");
    stage.minimization = {.force_tolerance = HUGE_VAL, .max_steps = 10000};
  }
  const Node& elastic = node["elastic"];
  const Node* given = elastic.find("strain");
  const double strain = given != nullptr ? given->number : stage.minimization ? 1e-3 : 1e-2;
  const u64 number = elastic.find("case") != nullptr ? elastic["case"].integer : 0;
  stage.deformation.strain[number / 2] = number % 2 == 0 ? strain : -strain;
  stage.elastic = true;
}

void fit_elastic(Stage& stage, const Node& node, const Model& model) {
  const Location& where = node["elastic"].key_where;
  const Boundary& boundary = model.system.boundary;
  if (boundary.open != std::array{false, false, boundary.flat})
    throw LocatedError(where, "elastic constants need a box that is periodic along every axis");
  const UpperTriangular& strain = stage.deformation.strain;
  if (boundary.flat && (strain[2] != 0 || strain[4] != 0 || strain[5] != 0))
    throw LocatedError(where, "there is no z in two dimensions");
  require_unturned(model.system.box, where);
  if (std::ranges::count(model.stages, true, &Stage::elastic) > 1)
    throw LocatedError(where, "only one stage can have 'elastic'");
  if (!stage.minimization) return;
  // A strain gives forces of about 10 eV/Å times its size, of which a thousandth may be left.
  const double unit =
      model.units.reduced() ? 0.1 : model.units.convert(0.01, "eV", Dimension::energy);
  const double size = std::abs(std::ranges::max(strain) + std::ranges::min(strain));
  stage.minimization->force_tolerance = std::min(stage.minimization->force_tolerance, unit * size);
}

}  // namespace lockstep
