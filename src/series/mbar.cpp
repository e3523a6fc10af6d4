#include "series/mbar.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>

#include "series/correlation.hpp"

namespace lockstep {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double negligible_chance = 1e-15;

Eigen::Map<const VectorXd> as_vector(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

/// The mixture of all states, for some free energies.
struct Mixture {
  Mixture(const ReducedEnergies& energies, const VectorXd& free_energies)
      : counts(free_energies.size()) {
    for (Eigen::Index state = 0; state < counts.size(); ++state)
      counts[state] = static_cast<double>(energies[static_cast<std::size_t>(state)].size());
    offsets = free_energies + counts.array().log().matrix();
  }

  /// Gives the chance that the sample is from each state, and returns the logarithm of its density.
  double weigh(const std::vector<double>& sample, VectorXd& chances) const {
    chances = offsets - as_vector(sample);
    const double most = chances.maxCoeff();
    chances = (chances.array() - most).max(-300).exp();
    const double sum = chances.sum();
    chances /= sum;
    return most + std::log(sum);
  }

  VectorXd counts, offsets;
};

/// The convex function that MBAR minimises, and what its derivatives are made of.
struct Likelihood {
  Likelihood(const ReducedEnergies& energies, const VectorXd& at)
      : free_energies(at),
        mixture(energies, at),
        value(-mixture.counts.dot(at)),
        totals(VectorXd::Zero(at.size())),
        products(MatrixXd::Zero(at.size(), at.size())) {
    VectorXd chances;
    for (const auto& samples : energies) {
      for (const std::vector<double>& sample : samples) {
        value += mixture.weigh(sample, chances);
        totals += chances;
        add_products(chances);
      }
    }
  }

  /// Among hundreds of umbrellas, only a few could have given any one sample.
  void add_products(const VectorXd& chances) {
    likely.clear();
    for (Eigen::Index state = 0; state < chances.size(); ++state) {
      if (chances[state] > negligible_chance) likely.push_back(state);
    }
    for (const Eigen::Index column : likely) {
      for (const Eigen::Index row : likely) products(row, column) += chances[row] * chances[column];
    }
  }

  /// Solves the Hessian's equations, with the first free energy held.
  VectorXd solve(const VectorXd& right) const {
    const Eigen::Index rest = right.size() - 1;
    const MatrixXd hessian = MatrixXd((totals.array() + 1e-9).matrix().asDiagonal()) - products;
    VectorXd solution = VectorXd::Zero(right.size());
    solution.tail(rest) = hessian.bottomRightCorner(rest, rest).ldlt().solve(right.tail(rest));
    return solution;
  }

  VectorXd free_energies;
  Mixture mixture;
  double value;
  VectorXd totals;
  MatrixXd products;
  std::vector<Eigen::Index> likely;
};

/// From each state to the next, the free energy lies near the lower of the two typical works.
std::vector<double> rough_free_energies(const ReducedEnergies& energies) {
  const auto median_work = [&](std::size_t from, std::size_t to) {
    std::vector<double> works;
    for (const std::vector<double>& sample : energies[from])
      works.push_back(sample[to] - sample[from]);
    std::ranges::nth_element(works, works.begin() + std::ssize(works) / 2);
    return works[works.size() / 2];
  };
  std::vector<double> guess = {0};
  for (std::size_t state = 1; state < energies.size(); ++state) {
    const double forth = median_work(state - 1, state), back = -median_work(state, state - 1);
    guess.push_back(guess.back() + (forth - back < 20                  ? (forth + back) / 2
                                    : std::abs(forth) < std::abs(back) ? forth
                                                                       : back));
  }
  return guess;
}

}  // namespace

// Newton's step is taken where it helps. The self-consistent one always does, but slowly.
Mbar::Mbar(ReducedEnergies energies, std::vector<double> guess) : energies_(std::move(energies)) {
  if (guess.empty()) guess = rough_free_energies(energies_);
  Likelihood now(energies_, as_vector(guess));
  for (int iteration = 0; iteration < 500; ++iteration) {
    const VectorXd excess = now.totals - now.mixture.counts;
    if (excess.cwiseQuotient(now.mixture.counts).cwiseAbs().maxCoeff() < 1e-9) break;
    const VectorXd step = now.solve(excess);
    Likelihood next(energies_,
                    now.free_energies - step / std::max(1.0, step.cwiseAbs().maxCoeff() / 5));
    if (!(next.value <= now.value + 1e-12 * std::abs(now.value)))
      next = {energies_, now.free_energies -
                             now.totals.cwiseQuotient(now.mixture.counts).array().log().matrix()};
    now = std::move(next);
  }
  for (const double own : now.free_energies) free_energies_.push_back(own - now.free_energies[0]);
}

// To first order, the difference changes by a sum over the samples, of a function of each.
Estimate Mbar::difference(std::size_t from, std::size_t to) const {
  const Likelihood solved(energies_, as_vector(free_energies_));
  const Eigen::Index states = solved.totals.size();
  const VectorXd response = solved.solve(VectorXd::Unit(states, static_cast<Eigen::Index>(to)) -
                                         VectorXd::Unit(states, static_cast<Eigen::Index>(from)));
  double variance = 0;
  VectorXd chances;
  for (const auto& samples : energies_) {
    std::vector<double> influences;
    for (const std::vector<double>& sample : samples) {
      solved.mixture.weigh(sample, chances);
      influences.push_back(response.dot(chances));
    }
    variance +=
        std::pow(static_cast<double>(samples.size()) * correlated_mean(influences).mean.error, 2);
  }
  return {free_energies_[to] - free_energies_[from], std::sqrt(variance)};
}

std::vector<std::vector<double>> Mbar::overlap() const {
  const Likelihood solved(energies_, as_vector(free_energies_));
  std::vector<std::vector<double>> rows;
  for (Eigen::Index state = 0; state < solved.totals.size(); ++state) {
    const VectorXd row = solved.products.col(state) / solved.mixture.counts[state];
    rows.emplace_back(row.begin(), row.end());
  }
  return rows;
}

double Mbar::log_weight(const std::vector<double>& sample) const {
  VectorXd chances;
  return -Mixture(energies_, as_vector(free_energies_)).weigh(sample, chances);
}

// One side grows from the first state, each time by the state that overlaps it most.
WeakestLink weakest_link(const std::vector<std::vector<double>>& overlap) {
  WeakestLink weakest;
  std::vector<bool> joined(overlap.size());
  joined[0] = true;
  for (std::size_t count = 1; count < overlap.size(); ++count) {
    WeakestLink cut = {0};
    double strongest = -1;
    for (std::size_t a = 0; a < overlap.size(); ++a) {
      for (std::size_t b = 0; b < overlap.size(); ++b) {
        if (!joined[a] || joined[b]) continue;
        const double own = std::max(overlap[a][b], overlap[b][a]);
        cut.overlap += own;
        if (own > strongest) std::tie(strongest, cut.one, cut.other) = std::tuple(own, a, b);
      }
    }
    joined[cut.other] = true;
    if (cut.overlap < weakest.overlap) weakest = cut;
  }
  return weakest;
}

}  // namespace lockstep
