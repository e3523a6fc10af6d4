#include "support/learned_models.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <utility>

namespace lockstep::testing {
namespace {

constexpr int learned_elements = 3;

int random_below(Random& random, int end) {
  return static_cast<int>(random() % static_cast<u64>(end));
}

std::string random_numbers(Random& random, int count, double size, const char* separator) {
  std::vector<double> numbers(static_cast<std::size_t>(count));
  for (double& number : numbers) number = uniform(random, -size, size);
  return fmt::to_string(fmt::join(numbers, separator));
}

/// Rows of m for some degrees, each with its coefficient in an invariant.
struct Coupling {
  std::vector<int> degrees;
  std::vector<std::pair<std::vector<int>, double>> rows = {{{}, 1}};

  void multiply(const std::vector<int>& more_degrees,
                const std::vector<std::pair<std::vector<int>, double>>& more_rows) {
    degrees.insert(degrees.end(), more_degrees.begin(), more_degrees.end());
    for (const auto& [ms, coefficient] : std::exchange(rows, {})) {
      for (const auto& [more, factor] : more_rows) {
        std::vector<int>& all = rows.emplace_back(ms, coefficient * factor).first;
        all.insert(all.end(), more.begin(), more.end());
      }
    }
  }

  /// By Wigner's 3j symbols of a, b and a + b, but for a constant. If b is zero, it is left out.
  void multiply_by_stretched(int a, int b) {
    const auto both = [](int l, int m) { return std::tgamma(l + m + 1) * std::tgamma(l - m + 1); };
    std::vector<std::pair<std::vector<int>, double>> more;
    for (int m = -a; m <= a; ++m) {
      for (int n = -b; n <= b; ++n) {
        const double size = std::sqrt(both(a + b, m + n) / both(a, m) / both(b, n));
        more.emplace_back(b > 0 ? std::vector{m, n, -m - n} : std::vector{m, -m},
                          std::pow(-1, m + n) * size / std::pow(2, a + b));
      }
    }
    multiply(b > 0 ? std::vector{a, b, a + b} : std::vector{a, a}, more);
  }
};

struct BondSizes {
  int functions, highest, basis;
};

std::string random_function(Random& random, int centre, int densities, BondSizes least) {
  Coupling coupling;
  for (int parts = random_below(random, 3); parts > 0; --parts) {
    const int a = random_below(random, least.highest + 1);
    coupling.multiply_by_stretched(a, random_below(random, std::min(least.highest - a, 1) + 1));
  }
  if (coupling.degrees.empty() || random() % 3 == 0) coupling.multiply({0}, {{{0}, 1}});
  const std::size_t rank = coupling.degrees.size();
  std::vector<int> elements(rank), ns(rank), ms;
  for (int& element : elements) element = random_below(random, learned_elements);
  for (int& n : ns) n = 1 + random_below(random, rank == 1 ? least.basis : least.functions);
  std::vector<double> weights(static_cast<std::size_t>(densities)), coefficients;
  for (double& weight : weights) weight = uniform(random, -1, 1) * std::pow(0.4, rank);
  for (const auto& [own, coefficient] : coupling.rows) {
    ms.insert(ms.end(), own.begin(), own.end());
    for (const double weight : weights) coefficients.push_back(weight * coefficient);
  }
  return fmt::format(
      "    - {{mu0: {}, rank: {}, ndensity: {}, num_ms_combs: {}, mus: {}, ns: {}, ls: {}, "
      "ms_combs: {}, ctildes: {}}}\n",
      centre, rank, densities, coupling.rows.size(), elements, ns, coupling.degrees, ms,
      coefficients);
}

std::string random_bond(Random& random, const char* core, BondSizes least) {
  const BondSizes own = {least.functions + random_below(random, 2),
                         least.highest + random_below(random, 2),
                         least.basis + random_below(random, 3)};
  std::vector<std::string> functions(static_cast<std::size_t>(own.functions));
  for (std::string& function : functions) {
    for (int l = 0; l <= own.highest; ++l)
      function += (l > 0 ? "], [" : "") + random_numbers(random, own.basis, 0.3, ", ");
  }
  const char* basis = std::array{"ChebExpCos", "ChebPow", "SBessel"}[random() % 3];
  const std::array lengths = {uniform(random, 2, 5), uniform(random, 3.8, 5),
                              uniform(random, 0.01, 0.6), uniform(random, 1.7, 2.1)};
  return fmt::format(
      "{{nradmax: {}, lmax: {}, nradbasemax: {}, radbasename: {}, radparameters: [{}], "
      "radcoefficients: [[[{}]]], prehc: {}, lambdahc: 1.2, rcut: {}, dcut: {}, rcut_in: {}, "
      "dcut_in: 0.6, inner_cutoff_type: {}}}\n",
      own.functions, own.highest, own.basis, basis, lengths[0], fmt::join(functions, "]], [["),
      core[0] == 'z' ? 0.2 : 40, lengths[1], lengths[2], lengths[3], core);
}

}  // namespace

std::string random_nep(Random& random) {
  const int version = 4 + random_below(random, 2), zbl = random_below(random, 4);
  std::string text = fmt::format("nep{}{} 3 O Fe Zr\n", version, zbl > 0 ? "_zbl" : "");
  text += std::array{"", "zbl 1.1 2.2\n", "zbl 1 2.4 0.8\n", "zbl 0 0\n"}[static_cast<u32>(zbl)];
  text += "cutoff";
  for (int pairs = random() % 2 == 0 ? 1 : learned_elements; pairs > 0; --pairs)
    text += fmt::format(" {0} {1}", 4.2 + 0.1 * random_below(random, 9), 3.5);
  const std::array counts = {1 + random_below(random, 7), 1 + random_below(random, 11)};
  const std::array bases = {1 + random_below(random, 10), 1 + random_below(random, 10)};
  const int highest = 1 + random_below(random, 8), neurons = 1 + random_below(random, 12);
  const int four = highest > 1 ? random_below(random, 2) : 0, five = random_below(random, 2);
  text += fmt::format(" 99 99\nn_max {} {}\nbasis_size {} {}\nl_max {} {} {}\nANN {} 0\n",
                      counts[0] - 1, counts[1] - 1, bases[0] - 1, bases[1] - 1, highest, 2 * four,
                      five, neurons);

  const int descriptors = counts[0] + counts[1] * (highest + four + five);
  const auto add = [&](int count, double size) {
    text += random_numbers(random, count, size, "\n") + '\n';
  };
  add(learned_elements * (neurons * (descriptors + 2) + version - 4) + 1, 1);
  add(learned_elements * learned_elements * (counts[0] * bases[0] + counts[1] * bases[1]), 1);
  add(descriptors, 0.6);
  for (int pair = 0; zbl == 3 && pair < 6; ++pair)
    text += fmt::format("0.9\n{}\n0.2\n3\n0.5\n1\n0.25\n{}\n0.05\n0.2\n", 1.8 + 0.1 * pair,
                        0.4 + 0.02 * pair);
  return text;
}

std::string random_ace(Random& random) {
  const int densities = 1 + random_below(random, 3);
  const BondSizes least = {1 + random_below(random, 5), random_below(random, 7),
                           1 + random_below(random, 8)};
  const char* core = std::array{"density", "distance", "zbl"}[random() % 3];
  std::string text = "elements: [O, Fe, Zr]\nE0: [-3, -2, -4]\nembeddings:\n";
  for (int a = 0; a < learned_elements; ++a) {
    // Unshifted, a root would have no bound on its slope.
    const bool shifted = random() % 2 == 0;
    text += fmt::format(
        "  {}: {{ndensity: {}, FS_parameters: [1, 1, 0.7, {}, -0.2, 2], npoti: FinnisSinclair{}, "
        "rho_core_cutoff: 4, drho_core_cutoff: 3.5}}\n",
        a, densities, shifted ? 0.5 : 2.5, shifted ? "ShiftedScaled" : "");
  }
  text += "bonds:\n";
  for (int pair = 0; pair < learned_elements * learned_elements; ++pair)
    text += fmt::format("  [{}, {}]: ", pair / learned_elements, pair % learned_elements) +
            random_bond(random, core, least);
  text += "functions:\n";
  for (int a = 0; a < learned_elements; ++a) {
    text += fmt::format("  {}:\n", a);
    for (int count = 4 + random_below(random, 12); count > 0; --count)
      text += random_function(random, a, densities, least);
  }
  return text;
}

}  // namespace lockstep::testing
