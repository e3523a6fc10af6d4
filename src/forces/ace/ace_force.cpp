// The tables of kernels/forces/ace/layout.h.
#include <fmt/format.h>

#include <numbers>

#include "core/portable_math.hpp"
#include "forces/ace/product_tree.hpp"
#include "forces/learned/learned_force.hpp"
#include "forces/learned/model_tables.hpp"
#include "forces/pair/styles/zbl.hpp"

namespace lockstep {
namespace kernel::host {
using AceSignature = void(WorkItem, LEARNED_PARAMETERS, ACE_PARAMETERS);
}

namespace {

using kernel::host::AceShape;

// A GPU's thread has registers for so many sums, beside all else.
constexpr u32 most_block_sums = 100;
// The CPU has twice so many vectors on its stack.
constexpr u32 most_ace_sums = 16384;

static_assert(static_cast<u32>(AceModel::Basis::bessel) == kernel::host::ACE_BESSEL &&
              static_cast<u32>(AceModel::Core::zbl) == kernel::host::ACE_CORE_ZBL);

/// Returns each basis function of the file as a series in those of the kernels.
std::vector<std::vector<double>> basis_series(const AceModel::Bond& bond, u32 size) {
  std::vector<std::vector<double>> series(bond.basis_size, std::vector<double>(size));
  double before = 1;
  for (u32 n = 0; n < bond.basis_size; ++n) {
    if (bond.basis != AceModel::Basis::bessel) {
      series[n][n] = 1;
      continue;
    }
    // Kocer, Mason and Erturk, J. Chem. Phys. 150, 154102 (2019), make these orthogonal.
    const double first = n + 1, second = n + 2;
    const double height =
        (n % 2 == 0 ? 1 : -1) * std::sqrt(2 / bond.cutoff / (first * first + second * second));
    const double overlap =
        portable::power(n * second, 2) / (4 * portable::power(first, 4) + 1) / before;
    before = 1 - overlap;
    series[n][n] = height * second;
    series[n][n + 1] = height * first;
    for (u32 k = 0; k < size; ++k)
      series[n][k] =
          (series[n][k] + (n > 0 ? std::sqrt(overlap) * series[n - 1][k] : 0)) / std::sqrt(before);
  }
  return series;
}

kernel::host::AceBond kernel_bond(const AceModel::Bond& bond) {
  using portable::to_float;
  const double least = portable::exp(-bond.lambda);
  kernel::host::AceBond own = {static_cast<u32>(bond.basis),
                               to_float(bond.cutoff),
                               to_float(1 / bond.cutoff),
                               to_float(1 / bond.fade),
                               to_float(bond.lambda),
                               to_float(least),
                               least < 1 ? to_float(1 / (1 - least)) : 0,
                               to_float(bond.inner_end - bond.inner_width),
                               to_float(bond.inner_end),
                               to_float(1 / bond.inner_width),
                               to_float(std::abs(bond.core_strength)),
                               to_float(bond.core_decay)};
  if (bond.zbl.cutoff == 0) return own;
  const PairNumbers zbl = zbl_coefficients(bond.zbl, 1);
  std::ranges::transform(std::span(zbl).first(3), own.zbl_potential, to_float);
  std::ranges::transform(std::span(zbl).subspan(3, 3), own.zbl_truncation, to_float);
  return own;
}

kernel::host::AceEmbedding kernel_embedding(bool shifted, double weight, double power) {
  using portable::pow, portable::to_float;
  if (!shifted || power == 1)
    return {to_float(weight), to_float(power), 0, to_float(pow(10, 6 - 6 * power))};
  return {to_float(weight), to_float(power), to_float(pow(power, 1 / (1 - power))),
          to_float(pow(power, power / (1 - power)))};
}

AceShape ace_shape(const AceModel& model, const std::vector<u32>& used) {
  AceShape shape = {.elements = static_cast<u32>(used.size()),
                    .densities = model.densities(),
                    .core = static_cast<u32>(model.core)};
  u32 functions = 1;
  for (const u32 a : used) {
    for (const u32 b : used) {
      const AceModel::Bond& bond = model.bond(a, b);
      shape.basis =
          std::max(shape.basis, bond.basis_size + (bond.basis == AceModel::Basis::bessel ? 1 : 0));
      shape.degree = std::max(shape.degree, bond.degree);
      functions = std::max(functions, bond.functions);
    }
  }
  shape.block = block_for(functions, most_block_sums / HARMONICS(shape.degree));
  shape.blocks = divide_up(functions, shape.block);
  const u32 sums = shape.elements * shape.blocks * shape.block * HARMONICS(shape.degree);
  if (sums > most_ace_sums)
    throw ResourceError(
        fmt::format("with these elements, the ACE model has {} sums for each atom. "
                    "There is room for {}",
                    sums, most_ace_sums));
  return shape;
}

class AceTables {
 public:
  AceTables(const AceModel& model, const std::vector<u32>& used, double scale)
      : shape(ace_shape(model, used)), model_(model), used_(used) {
    for (const u32 a : used) {
      add_centre(model.centres[a], scale);
      for (const u32 b : used) add_bond(a, b);
    }
    shape.rank = tree.rank;
    const std::vector<double> once = harmonic_norms(shape.degree);
    std::vector<double> row;
    for (u32 n = 0; n < shape.block; ++n) row.insert(row.end(), once.begin(), once.end());
    add_row(norms, row);
  }

  AceShape shape;
  std::vector<kernel::host::AceBond> bonds;
  std::vector<kernel::Cubic> radial_series, linear_series, norms;
  std::vector<kernel::host::AceCentre> centres;
  std::vector<kernel::host::AceEmbedding> embeddings;
  ProductTree tree;

 private:
  void add_centre(const AceModel::Centre& centre, double scale) {
    using portable::to_float;
    const auto first_stem = static_cast<u32>(tree.stems.size());
    const auto first_leaf = static_cast<u32>(tree.leaves.size());
    tree.add(centre.terms, [this](const AceModel::Factor& factor) -> std::optional<u32> {
      const auto element =
          static_cast<u32>(std::ranges::find(used_, factor.element) - used_.begin());
      if (element == used_.size()) return std::nullopt;
      const auto m = static_cast<u32>(std::abs(factor.m));
      return (element * shape.blocks * shape.block + factor.n) * HARMONICS(shape.degree) +
             HARMONIC_INDEX(factor.l, m);
    });
    centres.push_back({to_float(scale), to_float(centre.offset), to_float(centre.core_end),
                       to_float(1 / centre.core_width), centre.shifted, first_stem,
                       static_cast<u32>(tree.stems.size()), first_leaf});
    for (u32 p = 0; p < shape.densities; ++p)
      embeddings.push_back(kernel_embedding(centre.shifted, centre.weights[p], centre.powers[p]));
  }

  void add_bond(u32 a, u32 b) {
    const AceModel::Bond& bond = model_.bond(a, b);
    bonds.push_back(kernel_bond(bond));
    const std::vector<std::vector<double>> basis = basis_series(bond, shape.basis);
    const auto add = [&](std::vector<double>& row, u32 function, double coefficient, u32 k) {
      for (u32 j = 0; j < shape.basis; ++j)
        row[function * shape.basis + j] += coefficient * basis[k][j];
    };

    std::vector<double> row(u64{shape.densities} * shape.basis);
    for (const AceModel::Term& term : model_.centres[a].terms) {
      if (term.factors.size() > 1 || term.factors.front().element != b) continue;
      for (u32 p = 0; p < shape.densities; ++p)
        add(row, p, term.coefficients[p], term.factors.front().n);
    }
    add_row(linear_series, row);

    for (u32 first = 0; first < shape.blocks * shape.block; first += shape.block) {
      row.assign(u64{shape.block} * (shape.degree + 1) * shape.basis, 0);
      for (u32 n = first; n < std::min(first + shape.block, bond.functions); ++n) {
        for (u32 l = 0; l <= bond.degree; ++l) {
          for (u32 k = 0; k < bond.basis_size; ++k)
            add(row, (n - first) * (shape.degree + 1) + l, bond.coefficient(n, l, k), k);
        }
      }
      add_row(radial_series, row);
    }
  }

  const AceModel& model_;
  const std::vector<u32>& used_;
};

}  // namespace

std::unique_ptr<Force> AceModel::make_force(const ForceContext& context,
                                            const LearnedPotential& entry) const {
  const AceTables tables(*this, entry.used, entry.electronvolt / context.state.units.force_quantum);
  const AceShape& shape = tables.shape;
  Device& device = context.state.device;
  return make_model_force<kernel::host::AceSignature>(
      context, entry,
      {{"elements", shape.elements},
       {"basis", shape.basis},
       {"blocks", shape.blocks},
       {"block", shape.block},
       {"degree", shape.degree},
       {"densities", shape.densities},
       {"rank", shape.rank},
       {"core", shape.core}},
      uploaded(device, tables.bonds), uploaded(device, tables.radial_series),
      uploaded(device, tables.linear_series), uploaded(device, tables.norms),
      uploaded(device, tables.centres), uploaded(device, tables.embeddings),
      uploaded(device, tables.tree.stems), uploaded(device, tables.tree.leaves),
      uploaded(device, tables.tree.coefficients), shape);
}

}  // namespace lockstep
