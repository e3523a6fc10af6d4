// The .yace files of pacemaker and LAMMPS.
#include <fmt/ranges.h>

#include <algorithm>

#include "forces/ace/ace_model.hpp"
#include "forces/ace/yace_value.hpp"
#include "forces/pair/styles/zbl.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

constexpr u32 most_ace_elements = 128, most_ace_basis = 64, most_ace_degree = 12,
              most_ace_rank = 12, most_ace_densities = 16;
// The parser takes several hundred bytes for each value.
constexpr std::size_t most_ace_values = 5'000'000;
// A width of zero stands for a step.
constexpr double least_ace_width = 1e-5;

std::size_t choice_among(const YaceValue& value, const char* what,
                         const std::vector<std::string>& known) {
  const auto place = std::ranges::find(known, value.text());
  if (place == known.end())
    value.refuse(fmt::format("Lockstep lacks the {} '{:.40}'. It has: {}", what, value.text(),
                             fmt::join(known, ", ")));
  return static_cast<std::size_t>(place - known.begin());
}

double number_or_zero(const YaceValue& owner, const std::string& key) {
  const std::optional<YaceValue> value = owner.find(key);
  return value ? value->number(-100, 100) : 0;
}

class AceReader {
 public:
  explicit AceReader(const YaceValue& file) : file_(file) {}

  AceModel read() {
    if (file_.find("species") && !file_.find("bonds"))
      file_.refuse("this is pacemaker's file of B-basis functions. Convert it with pace_yaml2yace");
    read_elements();
    for_each_element("embeddings", &AceReader::read_embedding);
    read_bonds();
    for_each_element("functions", &AceReader::read_functions);
    return std::move(model_);
  }

 private:
  u32 count() const { return static_cast<u32>(model_.elements.size()); }

  void read_elements() {
    const YaceValue list = file_["elements"];
    for (const YaceValue& name : list.items()) {
      if (std::ranges::count(model_.elements, name.text()) > 0)
        name.refuse(fmt::format("'elements' names '{:.40}' twice", name.text()));
      model_.elements.push_back(name.text());
      if (count() > most_ace_elements) break;
    }
    if (count() == 0 || count() > most_ace_elements)
      list.refuse(fmt::format("a model must have from 1 to {} elements", most_ace_elements));
    for (const YaceValue& offset : file_["E0"].items(count()))
      model_.centres.push_back({.offset = offset.number(-1e7, 1e7)});
  }

  void for_each_element(const std::string& key,
                        void (AceReader::*read_one)(u32, const YaceValue&)) {
    std::vector<bool> seen(count());
    for (const auto& [number, value] : file_[key].pairs()) {
      const u32 element = number.count(0, count() - 1);
      if (seen[element]) number.refuse(fmt::format("'{}' has this element twice", key));
      seen[element] = true;
      (this->*read_one)(element, value);
    }
    for (u32 element = 0; element < count(); ++element) {
      if (!seen[element])
        file_[key].refuse(
            fmt::format("'{}' lacks {}. Was the file cut short?", key, model_.elements[element]));
    }
  }

  void read_embedding(u32 element, const YaceValue& given) {
    AceModel::Centre& centre = model_.centres[element];
    const u32 densities = given["ndensity"].count(1, most_ace_densities);
    if (densities_ > 0 && densities != densities_)
      given["ndensity"].refuse("all elements must have the same ndensity");
    densities_ = densities;
    const std::vector<YaceValue> parameters = given["FS_parameters"].items();
    if (parameters.size() < 2 * u64{densities})
      given["FS_parameters"].refuse(
          "'FS_parameters' must have a weight and a power for each density");
    for (std::size_t p = 0; p < densities; ++p) {
      centre.weights.push_back(parameters[2 * p].number(-1e7, 1e7));
      centre.powers.push_back(parameters[2 * p + 1].number(0.01, 8));
    }
    centre.shifted = choice_among(given["npoti"], "embedding",
                                  {"FinnisSinclair", "FinnisSinclairShiftedScaled"}) == 1;
    centre.core_end = given["rho_core_cutoff"].number();
    centre.core_width = std::max(given["drho_core_cutoff"].number(0), least_ace_width);
  }

  void read_bonds() {
    model_.bonds.resize(u64{count()} * count());
    std::optional<AceModel::Core> core;
    for (const auto& [key, given] : file_["bonds"].pairs()) {
      const std::vector<YaceValue> ends = key.items(2);
      const u32 a = ends[0].count(0, count() - 1), b = ends[1].count(0, count() - 1);
      if (model_.bond(a, b).cutoff > 0) key.refuse("'bonds' has this bond twice");
      const std::optional<YaceValue> kind = given.find("inner_cutoff_type");
      model_.core = static_cast<AceModel::Core>(
          kind ? choice_among(*kind, "inner_cutoff_type", {"density", "distance", "zbl"}) : 0);
      if (core && *core != model_.core)
        given.refuse("all bonds must have the same inner_cutoff_type");
      core = model_.core;
      model_.bonds[a * count() + b] = read_bond(given, a, b);
    }
    for (u32 pair = 0; pair < model_.bonds.size(); ++pair) {
      if (model_.bonds[pair].cutoff == 0)
        file_["bonds"].refuse(
            fmt::format("'bonds' lacks [{}, {}]", pair / count(), pair % count()));
    }
  }

  AceModel::Bond read_bond(const YaceValue& given, u32 a, u32 b) const {
    AceModel::Bond bond;
    bond.basis = static_cast<AceModel::Basis>(
        choice_among(given["radbasename"], "radial basis", {"ChebExpCos", "ChebPow", "SBessel"}));
    bond.functions = given["nradmax"].count(0, most_ace_basis);
    bond.degree = given["lmax"].count(0, most_ace_degree);
    bond.basis_size = given["nradbasemax"].count(1, most_ace_basis);
    if (bond.basis != AceModel::Basis::bessel) {
      const std::vector<YaceValue> parameters = given["radparameters"].items();
      if (parameters.empty())
        given["radparameters"].refuse("this basis needs a number in 'radparameters'");
      bond.lambda = parameters.front().number(0.01, 80);
    }
    for (const YaceValue& function : given["radcoefficients"].items(bond.functions)) {
      for (const YaceValue& series : function.items(bond.degree + 1)) {
        for (const YaceValue& value : series.items(bond.basis_size))
          bond.coefficients.push_back(value.number());
      }
    }
    bond.cutoff = given["rcut"].number(0.1, 100);
    bond.fade = std::max(given["dcut"].number(0, bond.cutoff), least_ace_width);
    bond.inner_end = number_or_zero(given, "rcut_in");
    bond.inner_width = std::max(number_or_zero(given, "dcut_in"), least_ace_width);
    bond.core_strength = given["prehc"].number();
    bond.core_decay = std::abs(given["lambdahc"].number());
    if (model_.core != AceModel::Core::zbl) return bond;

    const std::optional<long> first = atomic_number(model_.elements[a]),
                              second = atomic_number(model_.elements[b]);
    if (!first || !second)
      given.refuse(fmt::format("ZBL needs atomic numbers, and '{:.40}' is no element",
                               model_.elements[first ? b : a]));
    bond.zbl =
        zbl_pair(*first, *second, bond.core_strength / 2, bond.cutoff - bond.fade, bond.cutoff);
    return bond;
  }

  /// Returns a function's factors, without their m.
  std::vector<AceModel::Factor> read_factors(u32 element, const YaceValue& function) const {
    const u32 rank = function["rank"].count(1, most_ace_rank);
    const std::vector<YaceValue> elements = function["mus"].items(rank),
                                 ns = function["ns"].items(rank), ls = function["ls"].items(rank);
    std::vector<AceModel::Factor> factors;
    for (u32 k = 0; k < rank; ++k) {
      const u32 other = elements[k].count(0, count() - 1);
      const AceModel::Bond& bond = model_.bond(element, other);
      factors.push_back({other, ns[k].count(1, rank == 1 ? bond.basis_size : bond.functions) - 1,
                         ls[k].count(0, rank == 1 ? 0 : bond.degree)});
    }
    return factors;
  }

  void read_functions(u32 element, const YaceValue& functions) {
    for (const YaceValue& function : functions.items()) {
      function["mu0"].count(element, element);
      function["ndensity"].count(densities_, densities_);
      AceModel::Term term = {read_factors(element, function), std::vector<double>(densities_)};
      const std::size_t rank = term.factors.size();
      const std::size_t rows = function["num_ms_combs"].count(1, rank == 1 ? 1 : 1'000'000);
      const std::vector<YaceValue> ms = function["ms_combs"].items(rows * rank),
                                   values = function["ctildes"].items(rows * densities_);
      // Aliases could repeat a function without end.
      values_ += ms.size() + values.size();
      if (values_ > most_ace_values) function.refuse("the model has over five million numbers");
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t k = 0; k < rank; ++k) {
          const auto l = static_cast<int>(term.factors[k].l);
          term.factors[k].m = ms[row * rank + k].integer(-l, l);
        }
        for (std::size_t p = 0; p < densities_; ++p)
          term.coefficients[p] = values[row * densities_ + p].number();
        model_.centres[element].terms.push_back(term);
      }
    }
  }

  const YaceValue& file_;
  AceModel model_;
  u32 densities_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

std::shared_ptr<const AceModel> read_ace(const PotentialText& text) {
  const Location whole = text.whole();
  if (static_cast<std::size_t>(std::ranges::count(text.text(), ',')) > most_ace_values)
    throw LocatedError(whole, "the model has over five million numbers");
  return std::make_shared<AceModel>(AceReader(YaceValue::parse(text.text(), whole.source)).read());
}

}  // namespace lockstep
