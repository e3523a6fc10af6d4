#include "deck/forces/force_overlaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "forces/pair/pair_potential.hpp"

namespace lockstep {
namespace {

bool share_a_stage(const ForceEntry& one, const ForceEntry& other) {
  return one.stages.empty() ||
         std::ranges::any_of(one.stages, [&](std::size_t stage) { return other.acts_in(stage); });
}

class OverlapChecker {
 public:
  OverlapChecker(const std::vector<CoveringEntry>& entries, const std::vector<const Node*>& sources,
                 const System& system, Problems& problems)
      : entries_(entries), sources_(sources), system_(system), problems_(problems) {}

  /// Two files may serve one species if both entries name it.
  void check_files(std::size_t earlier, std::size_t later) const {
    const ForceEntry& one = entries_[earlier].entry;
    const ForceEntry& other = entries_[later].entry;
    if (!one.potential->many_body() || !other.potential->many_body() || !share_a_stage(one, other))
      return;
    for (std::size_t a = 0; a < system_.species.size(); ++a) {
      const std::string& name = system_.species[a];
      if (!one.potential->acts_between(a, a) || !other.potential->acts_between(a, a) ||
          (setting_of(*sources_[earlier], "elements", name) != nullptr &&
           setting_of(*sources_[later], "elements", name) != nullptr))
        continue;
      return problems_.object(
          sources_[later]->where,
          fmt::format("an earlier entry has a file for {0} too, and the two would add up. To use "
                      "one, give the other elements: {{{0}: none}}. To use both, name {0} in the "
                      "elements of each",
                      name));
    }
  }

  /// `default` and mixed coefficients also reach the pairs that a potential file has. That is meant
  /// if the entry names such a pair, or if it has no other pairs.
  void check_pairs_on_files(std::size_t index) const {
    const ForceEntry& entry = entries_[index].entry;
    std::vector<const ForceEntry*> files;
    for (const CoveringEntry& other : entries_) {
      if (other.entry.potential->many_body() && share_a_stage(entry, other.entry))
        files.push_back(&other.entry);
    }
    if (entry.as<PairPotential>() == nullptr || files.empty()) return;
    const Node& source = *sources_[index];
    const bool of_topology = source["type"].text == "topology";
    const Node* named =
        of_topology ? setting_of(source, "coefficients", "pair") : source.find("coefficients");
    // An entry with no coefficients, as ZBL is, is made to go on top.
    if (named == nullptr && !of_topology) return;
    // A topology's pairs come with its file, so they do not show what is meant.
    bool has_own_pairs = of_topology;
    std::string unnamed;
    for (std::size_t a = 0; a < system_.species.size(); ++a) {
      for (std::size_t b = a; b < system_.species.size(); ++b) {
        if (!entry.potential->acts_between(a, b)) continue;
        const auto covers = [&](const ForceEntry* file) {
          return file->potential->acts_between(a, b);
        };
        if (std::ranges::none_of(files, covers)) {
          has_own_pairs = true;
        } else if (unnamed.empty() &&
                   (named == nullptr || (named->find(pair_name(a, b)) == nullptr &&
                                         named->find(pair_name(b, a)) == nullptr))) {
          unnamed = pair_name(a, b);
        }
      }
    }
    if (unnamed.empty()) return;
    if (!has_own_pairs)
      return problems_.warn(
          source["coefficients"].key_where,
          fmt::format("these act on '{}' on top of their potential file. Name the "
                      "pair to say that this is meant",
                      unnamed));
    problems_.object(
        named != nullptr ? named->key_where : source.where,
        fmt::format("this entry would act on the pair '{0}' too, on top of its potential file. Say "
                    "what is meant by naming the pair in coefficients, as in {1}",
                    unnamed,
                    of_topology ? fmt::format("pair: {{{}: {{epsilon: 0, sigma: 0}}}}", unnamed)
                                : fmt::format("'{}: none'", unnamed)));
  }

  /// A pair that `special` weighs is excluded from all entries, and only the topology's own
  /// Lennard-Jones term is put back. LAMMPS would weigh the other entries too.
  void check_weighted_pairs() const {
    std::set<Link> weighted;
    for (const BondedTerm& term : system_.molecules().terms) {
      if (term.family == Family::lj14 && term.type > 0)
        weighted.insert(
            link_of(system_.atoms[term.ids[0]].species, system_.atoms[term.ids[1]].species));
    }
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const ForceEntry& entry = entries_[index].entry;
      if (entry.as<PairPotential>() == nullptr || (*sources_[index])["type"].text == "topology")
        continue;
      const auto pair = std::ranges::find_if(weighted, [&](const Link& link) {
        return entry.potential->acts_between(link[0], link[1]);
      });
      if (pair == weighted.end()) continue;
      problems_.object(
          sources_[index]->where,
          fmt::format(
              "this entry acts on '{0}', but it can only leave the pairs of 'special' out or "
              "take them whole. Make those weights 0 or 1, or set '{0}: none' here",
              pair_name((*pair)[0], (*pair)[1])));
    }
  }

 private:
  std::string pair_name(std::size_t a, std::size_t b) const {
    return system_.species[a] + ' ' + system_.species[b];
  }

  const std::vector<CoveringEntry>& entries_;
  const std::vector<const Node*>& sources_;
  const System& system_;
  Problems& problems_;
};

}  // namespace

void check_overlaps(const std::vector<CoveringEntry>& entries,
                    const std::vector<const Node*>& sources, const System& system,
                    Problems& problems) {
  const OverlapChecker checker(entries, sources, system, problems);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    for (std::size_t earlier = 0; earlier < index; ++earlier) checker.check_files(earlier, index);
    checker.check_pairs_on_files(index);
  }
  checker.check_weighted_pairs();
}

}  // namespace lockstep
