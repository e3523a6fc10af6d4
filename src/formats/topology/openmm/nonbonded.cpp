#include "formats/topology/openmm/nonbonded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

/// The values of the attribute `method`. A custom force has only the first three.
enum NonbondedMethod : u32 { all_pairs, open_cutoff, periodic_cutoff, ewald, pme, lj_pme };

/// Each pair of classes has its formula examined, which takes time.
constexpr std::size_t most_custom_classes = 256;
constexpr std::size_t most_nonbonded_forces = 8;

}  // namespace

OpenmmNonbonded::OpenmmNonbonded(const OpenmmXml& file, const GlobalParameters& globals,
                                 double energy)
    : file_(file),
      globals_(globals),
      energy_(energy),
      atoms_(file.items(file.root(), "Particles").size()),
      charges_(atoms_) {
  for (const Element force : file.items(file.root(), "Forces")) {
    const std::string_view type = force.attribute("type").value();
    if (!is_nonbonded(type)) continue;
    if (tables_.size() == most_nonbonded_forces)
      throw file.fault(force, "the limit is eight nonbonded forces");
    type == "NonbondedForce" ? read_standard(force) : read_custom(force);
  }
  reconcile_settings();
}

std::vector<OpenmmNonbonded::Element> OpenmmNonbonded::particles_of(Element force) const {
  std::vector<Element> particles = file_.items(force, "Particles");
  if (particles.size() != atoms_)
    throw file_.fault(force, fmt::format("this force has {} particles, and the System has {}",
                                         particles.size(), atoms_));
  return particles;
}

std::vector<std::array<double, 3>> OpenmmNonbonded::values_of(const std::vector<Element>& items,
                                                              const char* offsets,
                                                              const char* key) const {
  const auto read = [&](Element item) {
    return std::array{file_.number(item, "q"), file_.number(item, "sig"),
                      file_.number(item, "eps")};
  };
  std::vector<std::array<double, 3>> values(items.size());
  std::ranges::transform(items, values.begin(), read);
  for (const Element offset : OpenmmXml::optional_items(standard_, offsets)) {
    const auto parameter = globals_.find(offset.attribute("parameter").value());
    if (parameter == globals_.end())
      throw file_.fault(offset, "this offset names no global parameter");
    std::array<double, 3>& own = values[file_.index(offset, key, values.size())];
    const std::array<double, 3> scales = read(offset);
    for (std::size_t n = 0; n < 3; ++n) own[n] += parameter->second * scales[n];
  }
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (values[n][2] < 0 || (values[n][2] > 0 && values[n][1] < 0))
      throw file_.fault(items[n], "sigma and epsilon cannot be negative");
  }
  return values;
}

void OpenmmNonbonded::classify(Table& table, const std::vector<std::vector<double>>& values,
                               std::vector<std::vector<double>>& classes, std::size_t most) const {
  std::map<std::vector<double>, u32> numbers;
  for (const std::vector<double>& own : values) {
    const auto [place, is_new] = numbers.emplace(own, classes.size());
    if (is_new) classes.push_back(own);
    if (classes.size() > most)
      throw file_.fault(
          table.force,
          fmt::format("the limit of this force is {} different sets of parameters", most));
    table.class_of.push_back(place->second);
  }
  table.classes = classes.size();
}

void OpenmmNonbonded::read_standard(Element force) {
  if (!standard_.empty()) throw file_.fault(force, "a second NonbondedForce is not implemented");
  if (file_.number_or(force, "includeDirectSpace", 1) == 0)
    throw file_.fault(force, "a NonbondedForce without its direct space is not implemented");
  standard_ = force;
  std::vector<std::vector<double>> wells, classes;
  for (const auto& [charge, sigma, epsilon] :
       values_of(particles_of(force), "ParticleOffsets", "particle")) {
    charges_[wells.size()] = charge;
    wells.push_back({epsilon, epsilon == 0 ? 0 : sigma});
  }
  Table& table = tables_.emplace_back(Table{force});
  classify(table, wells, classes, most_species);
  for (const std::vector<double>& a : classes) {
    for (const std::vector<double>& b : classes) {
      const PairParameters pair = {{std::sqrt(a[0] * b[0]), (a[1] + b[1]) / 2}};
      table.powers.push_back({lennard_jones_factor(pair, 12), lennard_jones_factor(pair, 6), 0});
    }
  }
  read_electrostatics(force);
}

void OpenmmNonbonded::read_electrostatics(Element force) {
  const u32 method = file_.index(force, "method", lj_pme + 1);
  if (method == lj_pme)
    throw file_.fault(force, "LJPME is not implemented. Make the System with PME");
  if (method == all_pairs || std::ranges::count(charges_, 0.0) == std::ssize(charges_)) return;
  if (method < ewald) {
    settings_.reaction_field = file_.number(force, "rfDielectric");
    return;
  }
  settings_.ewald_tolerance = file_.number(force, "ewaldTolerance");
  if (method == ewald || file_.number_or(force, "alpha", 0) == 0) return;
  settings_.alpha = file_.number(force, "alpha") / nanometre;
  settings_.mesh = {file_.index(force, "nx", 1025), file_.index(force, "ny", 1025),
                    file_.index(force, "nz", 1025)};
}

void OpenmmNonbonded::read_custom(Element force) {
  for (const char* list : {"InteractionGroups", "ComputedValues"}) {
    if (!OpenmmXml::optional_items(force, list).empty())
      throw file_.fault(force,
                        fmt::format("a CustomNonbondedForce with {} is not implemented", list));
  }
  const std::vector<std::string> own = parameter_names(file_, force, "PerParticleParameters");
  std::vector<std::string> names;
  for (const char* suffix : {"1", "2"}) {
    for (const std::string& name : own) names.push_back(name + suffix);
  }
  const CustomEnergy energy(file_, force, "r", names, globals_);
  std::vector<std::vector<double>> values, classes;
  for (const Element particle : particles_of(force))
    values.push_back(parameter_values(file_, particle, own.size()));
  Table& table = tables_.emplace_back(Table{force});
  classify(table, values, classes, most_custom_classes);

  std::map<std::vector<double>, std::optional<std::array<double, 3>>> fits;
  for (std::size_t index = 0; index < classes.size() * classes.size(); ++index) {
    const std::size_t a = index / classes.size(), b = index % classes.size();
    std::vector<double> both = classes[a];
    both.insert(both.end(), classes[b].begin(), classes[b].end());
    const auto [fit, is_new] = fits.try_emplace(energy.arguments(both));
    if (is_new) fit->second = as_inverse_powers(energy.curve(fit->first));
    if (!fit->second) throw energy.unknown("the powers 12, 6 and 4 of 1/r");
    const std::array<double, 3> powers = *fit->second;
    table.powers.push_back(b < a ? table.powers[b * classes.size() + a] : powers);
    const auto agree = [](double x, double y) { return std::abs(x - y) <= 1e-8 * std::abs(x); };
    if (!std::ranges::equal(powers, table.powers.back(), agree))
      throw energy.unknown("only an energy that is the same for both orders of a pair");
  }
}

/// Lockstep has one cutoff for all pairs, and one switch for all but their charges.
void OpenmmNonbonded::reconcile_settings() {
  std::optional<double> switch_from;
  std::optional<bool> tail, c4_tail;
  std::optional<std::pair<u32, double>> range;
  for (const Table& table : tables_) {
    const Element force = table.force;
    const auto require = [&](auto& known, auto value, const char* what) {
      if (known && *known != value)
        throw file_.fault(force, fmt::format("this force differs from an earlier one in its {}, "
                                             "and Lockstep has only one",
                                             what));
      known = value;
    };
    const auto has_power = [&](std::size_t n) {
      return std::ranges::any_of(table.powers, [&](const auto& pair) { return pair[n] != 0; });
    };
    const u32 method = std::min<u32>(file_.index(force, "method", lj_pme), periodic_cutoff);
    require(range, std::pair{method, method == all_pairs ? 0 : file_.number(force, "cutoff")},
            "cutoff");
    const bool switched =
        method != all_pairs && file_.number_or(force, "useSwitchingFunction", 0) != 0;
    const bool corrected =
        method == periodic_cutoff &&
        file_.number_or(
            force, force == standard_ ? "dispersionCorrection" : "useLongRangeCorrection", 0) != 0;
    if (has_power(0) || has_power(2))
      require(switch_from, switched ? file_.number(force, "switchingDistance") : -1, "switch");
    if (has_power(0)) require(tail, corrected, "long-range correction");
    if (has_power(2)) require(c4_tail, corrected, "long-range correction");
  }
  settings_.where = file_.where(tables_.empty() ? file_.root() : tables_.front().force);
  if (range && range->first != all_pairs) settings_.cutoff = nanometre * range->second;
  if (range && range->first == periodic_cutoff) {
    settings_.box = file_.box();
    if (!settings_.box)
      throw file_.fault(file_.root(), "a periodic System must have PeriodicBoxVectors");
  }
  if (switch_from >= 0) settings_.switch_from = nanometre * switch_from.value_or(0);
  settings_.tail = tail.value_or(false);
  settings_.c4_tail = c4_tail.value_or(false);
}

std::vector<u32> OpenmmNonbonded::kind_of(u32 id) const {
  std::vector<u32> classes(tables_.size());
  std::ranges::transform(tables_, classes.begin(),
                         [&](const Table& table) { return table.class_of[id]; });
  return classes;
}

PairParameters OpenmmNonbonded::pair_of(u32 a, u32 b) const {
  std::array<double, 3> sum{};
  for (const Table& table : tables_) {
    for (std::size_t n = 0; n < 3; ++n)
      sum[n] += table.powers[table.class_of[a] * table.classes + table.class_of[b]][n];
  }
  return located(settings_.where, [&] { return lennard_jones_of_powers(sum, energy_); });
}

void OpenmmNonbonded::add_exceptions(Topology& topology) const {
  using Kind = BondedTerm::Kind;
  const auto link_in = [&](Element item) {
    return link_of(file_.index(item, "p1", atoms_), file_.index(item, "p2", atoms_));
  };
  std::optional<std::set<Link>> excluded;
  for (const Table& table : tables_) {
    std::set<Link> own;
    for (const Element item :
         file_.items(table.force, table.force == standard_ ? "Exceptions" : "Exclusions")) {
      if (!own.insert(link_in(item)).second && table.force == standard_)
        throw file_.fault(item, "this pair has an exception already");
    }
    if (excluded && own != *excluded)
      throw file_.fault(table.force,
                        "this force excludes other pairs than an earlier one, and Lockstep has "
                        "only one list");
    excluded = std::move(own);
  }
  if (excluded) topology.exclusions.assign(excluded->begin(), excluded->end());

  const std::vector<Element> items = OpenmmXml::optional_items(standard_, "Exceptions");
  const auto values = values_of(items, "ExceptionOffsets", "exception");
  for (std::size_t n = 0; n < items.size(); ++n) {
    const auto [product, sigma, epsilon] = values[n];
    const auto [a, b] = link_in(items[n]);
    if (epsilon != 0)
      topology.terms.push_back(
          {Kind::lennard_jones, Family::lj14, {a, b}, {energy_ * epsilon, nanometre * sigma}});
    if (product == 0) continue;
    if (charges_[a] * charges_[b] == 0)
      throw file_.fault(items[n],
                        "an exception that gives a charge to an uncharged particle is not "
                        "implemented");
    topology.terms.push_back(
        {Kind::coulomb, Family::coulomb14, {a, b}, {product / (charges_[a] * charges_[b])}});
  }
}

PairParameters lennard_jones_of_powers(const std::array<double, 3>& powers, double energy) {
  const auto converted = [&](std::size_t n, int exponent) {
    return energy * powers[n] * portable::power(nanometre, exponent);
  };
  PairParameters pair = lennard_jones_from(converted(0, 12), converted(1, 6));
  if (powers[2] != 0) pair.values.push_back(converted(2, 4));
  return pair;
}

}  // namespace lockstep
