#include "forces/ace/product_tree.hpp"

#include <algorithm>
#include <map>

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

/// The place of a sum, and the sign of its imaginary part.
using PlacedFactor = std::pair<u32, int>;
using Product = std::vector<PlacedFactor>;
/// For each last factor, the coefficient of each density.
using Leaves = std::map<PlacedFactor, std::vector<double>>;

/// A product has the real part of its conjugate, so the lesser of the two stands for both.
Product in_order(Product product) {
  Product conjugate = product;
  for (PlacedFactor& factor : conjugate) factor.second = -factor.second;
  std::ranges::sort(product);
  std::ranges::sort(conjugate);
  return std::min(product, conjugate);
}

/// Returns every stem with its leaves. Their order is that of a search by depth.
std::map<Product, Leaves> stems_of(const std::vector<AceModel::Term>& terms,
                                   const ProductTree::PlaceOf& place_of) {
  std::map<Product, Leaves> stems;
  for (const AceModel::Term& term : terms) {
    Product product;
    double sign = 1;
    for (const AceModel::Factor& factor : term.factors) {
      if (const std::optional<u32> place =
              term.factors.size() > 1 ? place_of(factor) : std::nullopt)
        product.emplace_back(*place, std::clamp(factor.m, -1, 1));
      if (factor.m > 0 && factor.m % 2 == 1) sign = -sign;  // Condon and Shortley's.
    }
    if (product.size() < term.factors.size()) continue;
    product = in_order(product);
    std::vector<double>& sums = stems[{product.begin(), product.end() - 1}][product.back()];
    sums.resize(term.coefficients.size());
    for (std::size_t p = 0; p < sums.size(); ++p) sums[p] += sign * term.coefficients[p];
    for (auto end = product.begin() + 1; end != product.end(); ++end)
      stems.try_emplace({product.begin(), end});
  }
  return stems;
}

kernel::host::AceFactor kernel_factor(PlacedFactor factor) {
  return {factor.first, static_cast<float>(factor.second)};
}

}  // namespace

void ProductTree::add(const std::vector<AceModel::Term>& terms, const PlaceOf& place_of) {
  const std::size_t first = stems.size();
  for (const auto& [product, own] : stems_of(terms, place_of)) {
    const auto depth = static_cast<u32>(product.size() - 1);
    rank = std::max(rank, depth + 2);
    if (stems.size() > first) stems.back().next_depth = depth;
    for (const auto& [last, values] : own) {
      leaves.push_back(kernel_factor(last));
      for (const double value : values) {
        const float rounded = portable::to_float(value);
        coefficients.push_back({rounded, portable::to_float(value - rounded)});
      }
    }
    stems.push_back({kernel_factor(product.back()), static_cast<u32>(leaves.size()), 0});
  }
}

}  // namespace lockstep
