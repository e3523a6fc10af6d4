// The virtual sites of a GROMACS molecule. Lengths are converted from nanometres.
#include <numeric>

#include "core/portable_math.hpp"
#include "formats/topology/gromacs_molecule.hpp"

namespace lockstep {

void GromacsMolecule::add_site(const Entry& entry) {
  using Site = VirtualSite::Kind;
  struct Form {
    Site kind;
    std::vector<double> factors;  ///< On each of its values.
  };
  // By the number of parents, and the function.
  static const std::map<std::pair<std::size_t, u32>, Form> forms = {
      {{1, 1}, {Site::linear, {}}},
      {{2, 1}, {Site::linear, {1}}},
      {{2, 2}, {Site::on_line, {10}}},
      {{3, 1}, {Site::linear, {1, 1}}},
      {{3, 2}, {Site::in_plane, {1, 10}}},
      {{3, 3}, {Site::at_angle, {1, 10}}},
      {{3, 4}, {Site::out_of_plane, {1, 1, 0.1}}},
      {{4, 2}, {Site::on_normal, {1, 1, 10}}}};
  const auto found = forms.find({entry.atoms - 1, entry.function});
  if (found == forms.end()) entry.refuse();
  const auto& [kind, factors] = found->second;
  if (!factors.empty() && own_values(entry).empty())
    throw entry.line.fault(
        "this virtual site has no parameters. grompp would derive them from the constraints and "
        "the "
        "angles, which Lockstep does not. Write them out, or run pdb2gmx without -vsite");
  VirtualSite site{entry.ids[0],
                   {entry.ids.begin() + 1, entry.ids.begin() + entry.atoms},
                   values_of(entry, "", factors.size())[0],
                   kind};
  std::vector<double>& weights = site.weights;
  for (std::size_t n = 0; n < factors.size(); ++n) weights[n] *= factors[n];
  if (kind == Site::at_angle) {
    const double angle = degree * std::fmod(weights[0], 360);
    weights = {weights[1] * portable::cos(angle), weights[1] * portable::sin(angle)};
  }
  // Stored runs have the hash of a topology in which such a site names its second parent twice.
  if (kind == Site::linear && weights.size() == 1) {
    site.parents.push_back(site.parents.back());
    weights.push_back(0);
  }
  topology.sites.push_back(std::move(site));
}

void GromacsMolecule::add_mean_site(const TopLine& line) {
  line.require(3, "a site, a function and at least one atom");
  const u32 function = line.whole(1, 1, 3);
  if (function == 3 && line.words.size() % 2 != 0)
    throw line.fault("with function 3, a weight must follow each atom");
  VirtualSite site{id_at(line, 0)};
  for (std::size_t word = 2; word < line.words.size(); word += function == 3 ? 2 : 1) {
    const u32 parent = site.parents.emplace_back(id_at(line, word));
    site.weights.push_back(function == 1   ? 1
                           : function == 2 ? masses[parent]
                                           : line.number(word + 1));
  }
  const double sum = std::accumulate(site.weights.begin(), site.weights.end(), 0.0);
  if (sum == 0) throw line.fault("the weights of this site's atoms add up to zero");
  site.weights.erase(site.weights.begin());
  for (double& weight : site.weights) weight /= sum;
  topology.sites.push_back(std::move(site));
}

}  // namespace lockstep
