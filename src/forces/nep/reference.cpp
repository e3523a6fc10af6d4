// NEP in double precision, with angles between pairs of neighbours in the place of harmonics.
#include <numbers>
#include <utility>

#include "forces/nep/nep_model.hpp"

namespace lockstep {
namespace reference {
namespace {

using Variables = std::vector<Variable>;

Variables nep_functions(const NepModel::Functions& functions, u32 a, const TapedNeighbor& j) {
  const double cutoff = functions.cutoff(a, j.element);
  const Variable x = 2 * pow(j.distance / cutoff - 1, 2) - 1;
  Variables chebyshev = {1, x};
  while (chebyshev.size() < functions.basis)
    chebyshev.push_back(2 * x * chebyshev.back() - chebyshev[chebyshev.size() - 2]);
  Variables values(functions.count);
  for (u32 n = 0; n < functions.count; ++n) {
    for (u32 k = 0; k < functions.basis; ++k)
      values[n] += functions.coefficient(n, k, a, j.element) / 2 * (chebyshev[k] + 1);
    values[n] = values[n] * cosine_fall(j.distance, 0, cutoff);
  }
  return values;
}

struct AngularNeighbor {
  std::array<Variable, 3> unit;
  Variables functions;
};

/// By degree, and then by function.
Variables three_body_descriptors(const NepModel& model, const std::vector<AngularNeighbor>& near) {
  const u32 count = model.angular.count;
  Variables q(u64{model.degree} * count);
  for (std::size_t j = 0; j < near.size(); ++j) {
    for (std::size_t k = 0; k <= j; ++k) {
      Variable cosine;
      for (std::size_t axis = 0; axis < 3; ++axis)
        cosine += near[j].unit[axis] * near[k].unit[axis];
      Variable before = 1, legendre = cosine;
      for (u32 l = 1; l <= model.degree; ++l) {
        const Variable weight = (k < j ? 2 : 1) * (2 * l + 1) / (4 * std::numbers::pi) * legendre;
        for (u32 n = 0; n < count; ++n)
          q[(l - 1) * count + n] += weight * near[j].functions[n] * near[k].functions[n];
        before = std::exchange(legendre, ((2 * l + 1) * cosine * legendre - l * before) / (l + 1));
      }
    }
  }
  return q;
}

Variable four_body_descriptor(const std::vector<AngularNeighbor>& near, u32 n) {
  std::array<std::array<Variable, 3>, 3> q;
  for (const AngularNeighbor& j : near) {
    for (std::size_t a = 0; a < 9; ++a)
      q[a / 3][a % 3] +=
          j.functions[n] * (3 * j.unit[a / 3] * j.unit[a % 3] - (a % 4 == 0 ? 1 : 0));
  }
  Variable trace;
  for (std::size_t a = 0; a < 27; ++a)
    trace += q[a / 9][a / 3 % 3] * q[a / 3 % 3][a % 3] * q[a % 3][a / 9];
  return -4.0 / 3 * std::sqrt(2.0 / 35) * std::pow(5 / (16 * std::numbers::pi), 1.5) * trace;
}

Variable nep_repulsion(const NepModel::Repulsion& own, const Variable& r) {
  Variable phi;
  for (std::size_t n = 0; n < own.screening.size(); n += 2)
    phi += own.screening[n] * exp(-own.screening[n + 1] * own.inverse_length * r);
  return own.strength * phi / r * cosine_fall(r, own.start, own.end);
}

}  // namespace
}  // namespace reference

reference::Variable NepModel::reference_energy(
    u32 element, std::span<const reference::TapedNeighbor> neighbors) const {
  using namespace reference;
  const Network& network = networks[element];
  Variable energy = -network.offset;
  Variables q(radial.count);
  std::vector<AngularNeighbor> near;
  for (const TapedNeighbor& j : neighbors) {
    const Variables values = nep_functions(radial, element, j);
    for (u32 n = 0; n < radial.count; ++n) q[n] += values[n];
    if (j.distance.value < angular.cutoff(element, j.element))
      near.push_back({j.unit, nep_functions(angular, element, j)});
    energy += nep_repulsion(repulsion(element, j.element), j.distance) / 2;
  }
  const Variables three = three_body_descriptors(*this, near);
  q.insert(q.end(), three.begin(), three.end());
  for (u32 n = 0; four_body && n < angular.count; ++n) q.push_back(four_body_descriptor(near, n));
  for (u32 n = 0; five_body && n < angular.count; ++n) q.push_back(7.0 / 15 * three[n] * three[n]);

  for (std::size_t h = 0; h < network.biases.size(); ++h) {
    Variable input = -network.biases[h];
    for (std::size_t d = 0; d < q.size(); ++d)
      input += network.weights[h * q.size() + d] * scales[d] * q[d];
    energy += network.outputs[h] * tanh(input);
  }
  return energy;
}

}  // namespace lockstep
