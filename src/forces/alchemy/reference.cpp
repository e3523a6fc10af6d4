// Alchemy. The charges are two whole Ewald sums, which the pairs then correct.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "core/nearest_image.hpp"
#include "forces/alchemy/alchemy_potential.hpp"
#include "forces/bonded/bonded_potential.hpp"
#include "reference/tape.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace reference {
namespace {

using AddTerms = std::function<void(const Sum&)>;

/// Returns the energy of some terms, and adds them with a weight.
double add_weighted(const Sum& sum, double weight, const AddTerms& add) {
  const std::size_t atoms = sum.system.atoms.size();
  Evaluation own = {.atoms = {std::vector<Vec3>(atoms), std::vector<double>(atoms)}};
  double energy = 0;
  add({sum.system, sum.neighbors, sum.all_neighbors, own, energy, sum.excluded, {}});
  for (std::size_t id = 0; id < atoms; ++id) {
    sum.add_energy(id, weight * own.atoms.energies[id]);
    sum.result.atoms.forces[id] += weight * own.atoms.forces[id];
  }
  for (std::size_t row = 0; row < 3; ++row)
    sum.result.totals.virial[row] += weight * own.totals.virial[row];
  return energy;
}

/// A pair's energy in any window, on a tape.
struct SoftPair {
  Variable energy(const Variable& r, const Variable& coul, const Variable& vdw) const {
    const AlchemyPotential::SoftCore& core = entry.soft_core;
    const auto repels = [](const PairParameters& own) {
      return own.values[0] > 0 && own.values[1] > 0;
    };
    const double alpha = repels(states[0]) && repels(states[1]) ? 0 : core.alpha;
    Variable total = 0;
    for (std::size_t state = 0; state < 2; ++state) {
      const PairParameters& own = states[state];
      const double given = repels(own) && own.values[1] < 1e3 ? own.values[1] : core.sigma;
      const double sigma = core.coulomb ? std::max(given, core.sigma) : given;
      const auto weight = [&](const Variable& lambda) { return state == 0 ? 1 - lambda : lambda; };
      const auto softened = [&](const Variable& lambda) {
        return pow(pow(r, 6) + alpha * std::pow(sigma, 6) * pow(1 - weight(lambda), core.power),
                   1.0 / 6);
      };
      total += weight(coul) * products[state] / (core.coulomb ? softened(coul) : r);
      const Variable soft = softened(vdw);
      if (!repels(own) || soft.value >= own.cutoff) continue;
      const Curve u = ending.reference_curve(own, soft.value);
      total += weight(vdw) * Tape::derived(u.value, soft, u.slope);
    }
    return total;
  }

  const AlchemyPotential& entry;
  const PairPotential& ending;
  std::array<PairParameters, 2> states;
  std::array<double, 2> products;
};

class AlchemySum {
 public:
  AlchemySum(const Sum& sum, const AlchemyPotential& entry) : sum_(sum), entry_(entry) {
    for (std::size_t state = 0; state < 2; ++state) {
      charges_[state] = sum.system.molecules().charges;
      charges_[state].resize(sum.system.atoms.size());
      for (const auto& atom : entry.atoms) charges_[state][atom.id] = atom.charges[state];
    }
  }

  void add_all() {
    if (entry_.coulomb) add_ewald_sums();
    std::vector<const AlchemyPotential::Atom*> by_id(sum_.system.atoms.size());
    for (const AlchemyPotential::Atom& atom : entry_.atoms) {
      by_id[atom.id] = &atom;
      for (u32 other = 0; other < by_id.size(); ++other) {
        const bool is_perturbed =
            std::ranges::binary_search(sum_.system.molecules().perturbed, other);
        if ((is_perturbed && other >= atom.id) ||
            std::ranges::binary_search(sum_.excluded[atom.id], other))
          continue;
        add_pair({atom.id, other},
                 is_perturbed && atom.molecule && by_id[other]->molecule == atom.molecule);
      }
    }
    for (const AlchemyPotential::OneFour& pair : entry_.pairs) {
      SoftPair soft = {entry_, untruncated_, pair.lennard_jones, pair.products};
      for (PairParameters& state : soft.states) state.cutoff = no_cutoff;
      add_taped(pair.ids, [&](const Variable& r, const Variable& coul, const Variable& vdw) {
        return soft.energy(r, coul, vdw);
      });
    }
    add_bonded_terms();
    const auto tail = [&](std::size_t state) {
      return entry_.tail_of(state, entry_.atoms_by_species, sum_.system.volume()).energy;
    };
    add_linear(1, tail(1) - tail(0));
    report();
  }

 private:
  struct Window {
    double energy = 0;
    Lambdas slopes{};
  };

  void add_linear(std::size_t lambda, double slope) {
    for (std::size_t k = 0; k < windows_.size(); ++k) {
      windows_[k].energy += entry_.windows[k][lambda] * slope;
      windows_[k].slopes[lambda] += slope;
    }
  }

  void add_ewald_sums() {
    const auto with = [&](std::size_t state) {
      return
          [=, this](const Sum& own) { entry_.coulomb->add_reference_terms(own, charges_[state]); };
    };
    const double lambda = entry_.windows[entry_.window][0];
    add_weighted(sum_, -1, [&](const Sum& own) { entry_.coulomb->add_reference_terms(own); });
    const double a = add_weighted(sum_, 1 - lambda, with(0));
    add_linear(0, add_weighted(sum_, lambda, with(1)) - a);
  }

  void add_taped(
      Link ids,
      const std::function<Variable(const Variable&, const Variable&, const Variable&)>& energy_of) {
    const Vec3 offset = nearest_image(sum_.system.box, sum_.system.separation(ids[1], ids[0]));
    for (std::size_t k = 0; k < windows_.size(); ++k) {
      tape_.clear();
      const Variable r = tape_.input(norm(offset)), coul = tape_.input(entry_.windows[k][0]),
                     vdw = tape_.input(entry_.windows[k][1]);
      const Variable energy = energy_of(r, coul, vdw);
      const std::vector<double> slopes = tape_.slopes_of(energy);
      windows_[k].energy += energy.value;
      windows_[k].slopes[0] += slopes[coul.place];
      windows_[k].slopes[1] += slopes[vdw.place];
      if (k != entry_.window) continue;
      for (const u32 id : ids) sum_.add_energy(id, energy.value / 2);
      sum_.add_slope(ids[0], {ids[1], offset, r.value}, slopes[r.place]);
    }
  }

  void add_pair(Link ids, bool within) {
    const CoulombPotential* coulomb = entry_.coulomb.get();
    const double distance =
        norm(nearest_image(sum_.system.box, sum_.system.separation(ids[1], ids[0])));
    const bool near = coulomb != nullptr && distance < coulomb->radius;
    SoftPair soft = {entry_, entry_.lennard_jones.front()};
    std::array<double, 2> products{};
    for (std::size_t state = 0; state < 2; ++state) {
      soft.states[state] =
          entry_.lennard_jones[state].pair(sum_.species(ids[0]), sum_.species(ids[1]));
      if (coulomb != nullptr)
        products[state] = coulomb->constant * charges_[state][ids[0]] * charges_[state][ids[1]];
      soft.products[state] = near ? products[state] : 0;
    }
    if (!near && !within && distance >= std::max(soft.states[0].cutoff, soft.states[1].cutoff))
      return;
    add_taped(ids, [&](const Variable& r, const Variable& coul, const Variable& vdw) {
      // The Ewald sums have the bare term within the cutoff, and the mesh's beyond it.
      const double x = coulomb != nullptr && coulomb->has_mesh() ? coulomb->alpha * r.value : 0;
      const Variable error_function = Tape::derived(
          std::erf(x), r, 2 * std::numbers::inv_sqrtpi * std::exp(-x * x) * x / r.value);
      const Variable had = ((1 - coul) * products[0] + coul * products[1]) / r *
                           (near     ? 1
                            : within ? error_function
                                     : 0);
      if (!within) return soft.energy(r, coul, vdw) - had;
      const Curve u = untruncated_.reference_curve(soft.states[0], r.value);
      return Tape::derived(u.value, r, u.slope) + products[0] / r - had;
    });
  }

  void add_bonded_terms() {
    const auto add_at = [&](double lambda, double weight) {
      BondedPotential mixed;
      for (const auto& states : entry_.terms) mixed.terms.push_back(mixed_term(states, lambda));
      return add_weighted(sum_, weight, [&](const Sum& own) { mixed.add_reference_terms(own); });
    };
    constexpr double step = 1e-5;
    for (std::size_t k = 0; k < windows_.size() && !entry_.terms.empty(); ++k) {
      const double lambda = entry_.windows[k][2];
      windows_[k].energy += add_at(lambda, k == entry_.window ? 1 : 0);
      windows_[k].slopes[2] += (add_at(lambda + step, 0) - add_at(lambda - step, 0)) / (2 * step);
    }
  }

  void report() const {
    const Window& own = windows_[entry_.window];
    auto next = std::ranges::copy(own.slopes, sum_.quantities.begin()).out;
    for (const Window& window : windows_) *next++ = window.energy - own.energy;
    if (!entry_.every_slope) return;
    for (const Window& window : windows_) next = std::ranges::copy(window.slopes, next).out;
  }

  const Sum& sum_;
  const AlchemyPotential& entry_;
  PairPotential untruncated_{lennard_jones_style, 1};
  std::array<std::vector<double>, 2> charges_;
  std::vector<Window> windows_{entry_.windows.size()};
  Tape tape_;
};

}  // namespace
}  // namespace reference

void AlchemyPotential::add_reference_terms(const reference::Sum& sum) const {
  reference::AlchemySum(sum, *this).add_all();
}

}  // namespace lockstep
