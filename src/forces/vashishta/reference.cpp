#include "forces/vashishta/vashishta_model.hpp"

namespace lockstep {

reference::Variable VashishtaModel::reference_energy(
    u32 element, std::span<const reference::TapedNeighbor> neighbors) const {
  using namespace reference;
  Variable energy;
  std::vector<std::pair<const TapedNeighbor*, Variable>> bonds;
  for (const TapedNeighbor& j : neighbors) {
    const ThreeBodyStyle::Parameters& v = triplet(element, j.element, j.element);
    const auto pair = [&](const Variable& r) {
      return v[big_h] / pow(r, v[eta]) +
             coulomb_constant * v[z_i] * v[z_j] * exp(-decay(v[lambda1]) * r) / r -
             v[big_d] * exp(-decay(v[lambda4]) * r) / pow(r, 4) - v[big_w] / pow(r, 6);
    };
    if (j.distance.value < v[rc]) {
      Tape tape;
      const Variable end = tape.input(v[rc]), at_end = pair(end);
      energy += (pair(j.distance) - at_end.value -
                 (j.distance - v[rc]) * tape.slopes_of(at_end)[end.place]) /
                2;
    }
    if (j.distance.value >= v[r0]) continue;

    const Variable weight = exp(v[gamma] / (j.distance - v[r0]));
    for (const auto& [k, other_weight] : bonds) {
      const auto mean = [&, other = k->element](Column column) {
        return (triplet(element, j.element, other)[column] +
                triplet(element, other, j.element)[column]) /
               2;
      };
      const Variable square = pow(j.cosine(*k) - mean(cos_theta0), 2);
      energy += mean(big_b) * square / (1 + mean(big_c) * square) * weight * other_weight;
    }
    bonds.emplace_back(&j, weight);
  }
  return energy;
}

}  // namespace lockstep
