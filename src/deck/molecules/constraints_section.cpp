// The deck's `constraints`.
#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/stages/stage_parts.hpp"
#include "formats/text.hpp"
#include "model/chemistry.hpp"
#include "model/constraints.hpp"

namespace lockstep {

namespace {

void add_constraint_item(ConstraintChoice& choice, const Node& item, const Topology& topology,
                         const System& system) {
  const std::vector<std::string_view> words = split(item.text);
  if (item.text == "water" || item.text == "h-bonds" || item.text == "all-bonds") {
    choice.water = true;
    choice.hydrogen = choice.hydrogen || item.text == "h-bonds";
    choice.all_bonds = choice.all_bonds || item.text == "all-bonds";
  } else if (words.size() == 1 ||
             (words.size() == 2 && (words[0] == "bond" || words[0] == "angle"))) {
    const Family family = words[0] == "angle" ? Family::angle : Family::bond;
    const auto found = std::ranges::find_if(topology.terms, [&](const BondedTerm& term) {
      return term.family == family && term.type > 0 && term.type == parse_number(words.back());
    });
    if (found == topology.terms.end()) {
      throw LocatedError(
          item.where,
          fmt::format("no {} has the type '{}'. An item is 'water', 'h-bonds', 'all-bonds', "
                      "'bond N', 'angle N' or two species",
                      family_names[static_cast<u32>(family)], words.back()));
    }
    (family == Family::bond ? choice.bond_types : choice.angle_types).insert(found->type);
  } else if (words.size() == 2) {
    choice.species.insert(link_of(species_index(system.species, words[0], item.where),
                                  species_index(system.species, words[1], item.where)));
  } else {
    throw LocatedError(
        item.where,
        "an item is 'water', 'h-bonds', 'all-bonds', 'bond N', 'angle N' or two species");
  }
}

}  // namespace

void constrain(TopologyDraft& draft, const System& system, const Node& deck, Problems& problems) {
  const Node* given = deck.find("constraints");
  const Provenance::Program program = draft.provenance.program;
  // A GROMACS file says itself which water is rigid.
  ConstraintChoice choice{.water = given == nullptr && program != Provenance::Program::gromacs};
  for (const Node& item : items_of(deck, "constraints")) {
    if (item.text != "none") add_constraint_item(choice, item, draft.topology, system);
  }
  if (given != nullptr && given->text == "none" && draft.rigid_water)
    throw LocatedError(given->where,
                       "this water has no bonded terms, so it must be rigid. For a GROMACS "
                       "topology, try defines: [FLEXIBLE]");
  located((given != nullptr ? *given : deck["system"]).key_where, [&] {
    choose_constraints(draft.topology, system, choice);
    rigid_groups(draft.topology, system.atoms.size());
  });
  if (given == nullptr && program == Provenance::Program::lammps &&
      !draft.topology.constraints.empty()) {
    problems.add(deck["system"].key_where,
                 "a LAMMPS data file does not say whether its water is rigid, so the deck needs "
                 "'constraints': water for what fix shake would hold, or none for flexible water");
  }
}

}  // namespace lockstep
