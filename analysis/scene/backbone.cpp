#include "scene/backbone.hpp"

#include <set>

#include "model/selection/point_grid.hpp"
#include "model/selection/residues.hpp"

namespace lockstep {
namespace {

// Guide atoms that are further apart than this, in angstroms, are not neighbours in a chain.
constexpr double longest_peptide_step = 5;
constexpr double longest_nucleotide_step = 8.5;

/// The hydrogen bonds between peptide groups. Residues count through all traces, with an unused
/// number between two traces, so that no pattern reaches across a break.
class PeptideBonds {
 public:
  PeptideBonds(const std::vector<Trace>& traces, const Snapshot& frame) {
    std::vector<Group> groups;
    int number = 0;
    for (const Trace& trace : traces) {
      for (const BackboneResidue& residue : trace) {
        ++number;
        if (!residue.peptide) continue;
        const auto [n, c, o] = *residue.peptide;
        Group group{number, frame.positions[n], frame.positions[c], frame.positions[o]};
        // The hydrogen lies opposite the oxygen of the residue before, so none needs to be given.
        if (!residue.proline && !groups.empty() && groups.back().number == number - 1) {
          const Vec3 carbonyl = groups.back().c - groups.back().o;
          group.h = group.n + carbonyl / norm(carbonyl);
        }
        groups.push_back(group);
      }
      ++number;
    }
    find(groups, frame.cell);
  }

  /// Each pair is the residue of a C=O and the residue of the N-H that is bonded to it.
  const std::set<std::pair<int, int>>& pairs() const { return pairs_; }
  bool joins(int carbonyl, int amide) const { return pairs_.contains({carbonyl, amide}); }

  bool bridged(int i, int j) const {
    const bool parallel =
        (joins(i - 1, j) && joins(j, i + 1)) || (joins(j - 1, i) && joins(i, j + 1));
    const bool antiparallel =
        (joins(i, j) && joins(j, i)) || (joins(i - 1, j + 1) && joins(j - 1, i + 1));
    return std::abs(i - j) > 2 && (parallel || antiparallel);
  }

 private:
  struct Group {
    int number = 0;
    Vec3 n, c, o;
    std::optional<Vec3> h;
  };

  /// A bond has an electrostatic energy below -0.5 kcal/mol, which needs O and N within 5.2 Å.
  void find(const std::vector<Group>& groups, const Cell& cell) {
    std::vector<Vec3> oxygens(groups.size());
    std::ranges::transform(groups, oxygens.begin(), &Group::o);
    const PointGrid grid(oxygens, cell.box().vectors(), {}, 5.2);
    for (const Group& donor : groups) {
      if (!donor.h) continue;
      const Vec3 h = *donor.h;
      grid.find(donor.n, [&](u32 index, Vec3) {
        const Group& acceptor = groups[index];
        const double energy = 0.084 * 332 *
                              (1 / norm(acceptor.o - donor.n) + 1 / norm(acceptor.c - h) -
                               1 / norm(acceptor.o - h) - 1 / norm(acceptor.c - donor.n));
        if (energy < -0.5 && acceptor.number != donor.number && acceptor.number != donor.number - 1)
          pairs_.emplace(acceptor.number, donor.number);
        return false;
      });
    }
  }

  std::set<std::pair<int, int>> pairs_;
};

}  // namespace

std::vector<BackboneResidue> backbone_residues(const Contents& contents) {
  const std::vector<AtomLabel>& labels = contents.labels;
  const std::vector<u32> indices = residue_indices(labels);
  std::vector<BackboneResidue> residues;
  for (u32 first = 0, end = 0; first < labels.size(); first = end) {
    while (end < labels.size() && indices[end] == indices[first]) ++end;
    const auto named = [&](std::initializer_list<std::string_view> names) -> std::optional<u32> {
      for (u32 atom = first; atom < end; ++atom) {
        if (std::ranges::count(names, labels[atom].name) > 0) return atom;
      }
      return std::nullopt;
    };
    const std::string& name = labels[first].residue;
    const bool nucleotide = is_nucleotide(name);
    const std::optional<u32> n = named({"N"});
    const std::optional<u32> c = named({"C"});
    const std::optional<u32> o = named({"O", "O1", "OC1", "OT1"});
    const std::optional<u32> guide =
        nucleotide ? named({"C4'", "C4*", "BB2"}) : named({"CA", "BB"});
    // A modified amino acid has a name of its own, but the usual backbone.
    if (!guide || !(nucleotide || is_amino_acid(name) || (n && c && o))) continue;
    residues.push_back({*guide, n && c && o ? std::optional(std::array{*n, *c, *o}) : std::nullopt,
                        nucleotide, name.ends_with("PRO")});
  }
  return residues;
}

std::vector<Trace> traces_of(std::span<const BackboneResidue> residues, const Snapshot& frame,
                             std::span<const u32> chain_of) {
  std::vector<Trace> traces;
  for (const BackboneResidue& residue : residues) {
    const auto follows = [&](u32 earlier) {
      return chain_of[earlier] == chain_of[residue.guide] &&
             norm(frame.positions[residue.guide] - frame.positions[earlier]) <
                 (residue.nucleotide ? longest_nucleotide_step : longest_peptide_step);
    };
    if (traces.empty() || !follows(traces.back().back().guide)) traces.emplace_back();
    traces.back().push_back(residue);
  }
  return traces;
}

std::vector<std::vector<SecondaryStructure>> secondary_structure(const std::vector<Trace>& traces,
                                                                 const Snapshot& frame) {
  const PeptideBonds bonds(traces, frame);
  std::set<int> helical, bridged;
  for (const auto& [i, j] : bonds.pairs()) {
    if (j == i + 4 && bonds.joins(i - 1, i + 3)) helical.insert({i, i + 1, i + 2, i + 3});
    for (const auto& [one, other] : {std::pair(i, j), {i + 1, j}, {i + 1, j - 1}}) {
      if (bonds.bridged(one, other)) bridged.insert({one, other});
    }
  }
  // A lone bridge is no strand. One residue between bridges is a bulge within a strand.
  const auto extended = [&](int n) {
    return !helical.contains(n) &&
           (bridged.contains(n) || (bridged.contains(n - 1) && bridged.contains(n + 1)));
  };
  std::vector<std::vector<SecondaryStructure>> structures;
  int number = 0;
  for (const Trace& trace : traces) {
    for (SecondaryStructure& kind : structures.emplace_back(trace.size())) {
      ++number;
      if (helical.contains(number)) kind = SecondaryStructure::helix;
      if (extended(number) && (extended(number - 1) || extended(number + 1)))
        kind = SecondaryStructure::strand;
    }
    ++number;
  }
  return structures;
}

}  // namespace lockstep
