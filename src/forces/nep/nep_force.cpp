// The tables of kernels/forces/nep/layout.h.
#include <numbers>

#include "core/portable_math.hpp"
#include "forces/learned/learned_force.hpp"
#include "forces/learned/model_tables.hpp"
#include "forces/nep/nep_model.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/nep/layout.h"
using NepSignature = void(WorkItem, LEARNED_PARAMETERS, NEP_PARAMETERS);
}  // namespace kernel::host

namespace {

// A GPU's thread has registers for so many sums, beside all else.
constexpr u32 most_nep_sums = 168;

kernel::host::NepPair nep_pair(const NepModel& model, u32 a, u32 b, double scale) {
  using portable::to_float;
  const NepModel::Repulsion own = model.repulsion(a, b);
  kernel::host::NepPair pair = {to_float(1 / model.radial.cutoff(a, b)),
                                to_float(1 / model.angular.cutoff(a, b)), to_float(own.end),
                                own.end > 0 ? to_float(1 / (own.end - own.start)) : 0};
  for (std::size_t n = 0; n < 4; ++n) {
    pair.amplitudes[n] = to_float(scale / 2 * own.strength * own.screening[2 * n]);
    pair.decays[n] = to_float(own.inverse_length * own.screening[2 * n + 1]);
  }
  return pair;
}

/// The file's basis is (T_k + 1) / 2, and the kernels' is T_k.
void add_nep_series(std::vector<kernel::Cubic>& table, const NepModel::Functions& functions, u32 a,
                    u32 b, u32 block) {
  for (u32 first = 0; first < functions.count; first += block) {
    std::vector<double> row(u64{block} * functions.basis);
    for (u32 n = first; n < std::min(first + block, functions.count); ++n) {
      for (u32 k = 0; k < functions.basis; ++k) {
        for (const u32 place : {0u, k})
          row[(n - first) * functions.basis + place] += functions.coefficient(n, k, a, b) / 2;
      }
    }
    add_row(table, row);
  }
}

/// For each of the kernels' descriptors: the file's, and the factor that gives that.
std::vector<std::pair<u32, double>> nep_descriptor_sources(const NepModel& model) {
  // The trace of the cube of a tensor without a trace is three times its determinant.
  const double cube = 5 / (16 * std::numbers::pi);
  const double four_body = -4 * std::sqrt(2.0 / 35) * cube * std::sqrt(cube);
  std::vector<std::pair<u32, double>> sources;
  for (u32 n = 0; n < model.radial.count; ++n) sources.emplace_back(n, 1);
  for (u32 n = 0; n < model.angular.count; ++n) {
    for (u32 kind = 0; kind < model.invariants(); ++kind) {
      const double factor = kind < model.degree                       ? 1
                            : kind == model.degree && model.four_body ? four_body
                                                                      : 7.0 / 15;
      sources.emplace_back(model.radial.count + kind * model.angular.count + n, factor);
    }
  }
  return sources;
}

void add_network(std::vector<kernel::Cubic>& table, const NepModel& model, u32 element,
                 double scale) {
  const NepModel::Network& network = model.networks[element];
  const std::vector<std::pair<u32, double>> sources = nep_descriptor_sources(model);
  for (std::size_t neuron = 0; neuron < network.biases.size(); ++neuron) {
    std::vector<double> row;
    row.reserve(sources.size() + 2);
    for (const auto& [d, factor] : sources)
      row.push_back(network.weights[neuron * sources.size() + d] * model.scales[d] * factor);
    row.insert(row.end(), {-network.biases[neuron], scale * network.outputs[neuron]});
    add_row(table, row);
  }
  std::vector<double> last(sources.size() + 2);
  last.front() = -scale * network.offset;
  add_row(table, last);
}

/// A harmonic with m > 0 stands for that with -m too.
std::vector<kernel::Cubic> square_weights(u32 highest) {
  std::vector<double> weights = harmonic_norms(highest);
  for (double& weight : weights) weight *= weight / (2 * std::numbers::pi);
  for (std::size_t l = 0; l <= highest; ++l) weights[l * l] /= 2;
  std::vector<kernel::Cubic> table;
  add_row(table, weights);
  return table;
}

}  // namespace

std::unique_ptr<Force> NepModel::make_force(const ForceContext& context,
                                            const LearnedPotential& entry) const {
  const kernel::host::NepShape shape = {
      radial.count,
      radial.basis,
      angular.count,
      angular.basis,
      block_for(angular.count, most_nep_sums / (HARMONICS(degree) - 1)),
      degree,
      four_body,
      five_body,
      !repulsions.empty(),
      static_cast<u32>(networks.front().biases.size())};
  const double scale = entry.electronvolt / context.state.units.force_quantum;
  std::vector<kernel::host::NepPair> pairs;
  std::vector<kernel::Cubic> radial_series, angular_series, network_rows;
  for (const u32 a : entry.used) {
    add_network(network_rows, *this, a, scale);
    for (const u32 b : entry.used) {
      pairs.push_back(nep_pair(*this, a, b, scale));
      add_nep_series(radial_series, radial, a, b, radial.count);
      add_nep_series(angular_series, angular, a, b, shape.block);
    }
  }
  Device& device = context.state.device;
  return make_model_force<kernel::host::NepSignature>(
      context, entry,
      {{"radial", shape.radial},
       {"radial_basis", shape.radial_basis},
       {"angular", shape.angular},
       {"angular_basis", shape.angular_basis},
       {"block", shape.block},
       {"degree", shape.degree},
       {"four_body", shape.four_body},
       {"five_body", shape.five_body},
       {"zbl", shape.zbl},
       {"neurons", shape.neurons}},
      uploaded(device, pairs), uploaded(device, radial_series), uploaded(device, angular_series),
      uploaded(device, network_rows), uploaded(device, square_weights(degree)), shape);
}

}  // namespace lockstep
