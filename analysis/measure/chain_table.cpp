#include "measure/chain_table.hpp"

#include <map>

#include "source/molecules.hpp"

namespace lockstep {

ChainTable::ChainTable(const Contents& contents) : of(contents.atoms()) {
  if (std::ranges::all_of(contents.labels, &std::string::empty, chain_name)) {
    const Molecules molecules(contents);
    for (u32 atom = 0; atom < of.size(); ++atom) of[atom] = molecules.of(atom);
    for (u32 molecule = 1; molecule <= molecules.size(); ++molecule)
      names.push_back(std::to_string(molecule));
    return;
  }
  std::map<std::string, u32> known;
  for (u32 atom = 0; atom < of.size(); ++atom) {
    const auto [entry, added] = known.emplace(chain_name(contents.labels[atom]), known.size());
    if (added) names.push_back(entry->first.empty() ? "none" : entry->first);
    of[atom] = entry->second;
  }
}

}  // namespace lockstep
