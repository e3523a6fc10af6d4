// The Lennard-Jones coefficients of a `topology` entry.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/molecules/styles.hpp"
#include "formats/structure/lammps_styles.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

/// Finds a type by its name, or by its number in a LAMMPS data file.
u32 type_index(const std::vector<std::string>& species, std::string_view name, bool numbered,
               const Location& where) {
  const double number = numbered ? parse_number(name).value_or(0) : 0;
  const bool by_number = number >= 1 && number <= static_cast<double>(species.size()) &&
                         number == std::floor(number) && std::ranges::count(species, name) == 0;
  return by_number ? static_cast<u32>(number) - 1 : species_index(species, name, where);
}

/// Returns the pairs that the entry gives, indexed by two species that count from 0.
std::map<Link, PairParameters> pairs_in_deck(const Node& entry, bool typed,
                                             const std::vector<std::string>& species) {
  std::map<Link, PairParameters> given;
  const Node* own = setting_of(entry, "coefficients", "pair");
  if (own == nullptr) return given;
  for (const Node& pair : own->children) {
    const std::vector<std::string_view> names = split(pair.key);
    if (names.empty() || names.size() > 2 || (!typed && names.size() == 1)) {
      throw LocatedError(pair.key_where,
                         fmt::format("'{}' must be {}two types with a space between them", pair.key,
                                     typed ? "a type, or " : ""));
    }
    given[link_of(type_index(species, names.front(), typed, pair.key_where),
                  type_index(species, names.back(), typed, pair.key_where))] = {
        {pair["epsilon"].number, pair["sigma"].number}};
  }
  return given;
}

/// Says why the entry cannot stand in for a row's style, if it cannot.
std::optional<std::string> fault_in_style(const std::string& style, const Node& entry) {
  const bool free_text = !is_lammps_style(style) && setting_of(entry, "styles", "pair") != nullptr;
  if (!style.empty() && !free_text && !is_twelve_six(style))
    return fmt::format(
        "the file's pair style '{:.40}' is not implemented for topologies, which have the 12-6 "
        "potential. Set styles: {{pair: none}}, and give the pairs in an entry of their own",
        style);
  const Node* truncation = entry.find("truncation");
  if ((style == "lj/smooth/linear" || style == "lj/sf") &&
      (truncation == nullptr || truncation->text != "force-shift"))
    return fmt::format("the file's pair style {} needs truncation: force-shift", style);
  return std::nullopt;
}

bool has_epsilon_and_sigma(const std::vector<double>& v) {
  return v.size() >= 2 && v.size() <= 4 && v[0] >= 0 && v[1] >= 0;
}

/// Checks that each column of a row is used. LAMMPS writes a pair's cutoff even where it is the
/// global one.
std::optional<std::string> fault_in_columns(const TypedCoefficients::Row& row, const Node& deck,
                                            bool charged) {
  const std::vector<double>& v = row.values;
  if (is_charmm_row(row)) {
    if (has_epsilon_and_sigma(v) && (v.size() == 2 || (v.size() == 4 && v[2] >= 0 && v[3] >= 0)))
      return std::nullopt;
    return "this line must have epsilon and sigma, and may have CHARMM's two for 1-4 pairs";
  }
  const bool two_cutoffs = row.style == "lj/cut/coul/cut" || row.style == "lj/cut/coul/debye";
  const bool fourth = two_cutoffs || !is_lammps_style(row.style);
  if (!has_epsilon_and_sigma(v) || (v.size() == 4 && !fourth))
    return fmt::format("this line must have epsilon and sigma, and may have {}",
                       fourth ? "two cutoffs" : "a cutoff, but no fourth column");
  if (v.size() == 2) return std::nullopt;

  const Node& entry = *entry_of_type(deck, "topology");
  const auto is_cutoff_of = [](double cutoff, const Node& own) {
    return own.find("cutoff") != nullptr && std::abs(cutoff - own["cutoff"].number) < 1e-4;
  };
  if (v[0] > 0 && !is_cutoff_of(v[2], entry))
    return fmt::format(
        "this pair has the cutoff {:g}, which is not the entry's. Set that cutoff. For several, "
        "set "
        "styles: {{pair: none}}, and give the pairs in an entry of type lj",
        v[2]);
  const Node* keys = electrostatics_of(deck);
  const Node* separate = entry_of_type(deck, "coulomb");
  if (charged && (two_cutoffs || v.size() == 4) && (keys == nullptr || keys->text != "none") &&
      !is_cutoff_of(v.back(), separate != nullptr ? *separate : entry))
    return fmt::format(
        "this pair has the Coulomb cutoff {:g}, which is not the deck's. Set that cutoff in an "
        "entry of type coulomb",
        v.back());
  return std::nullopt;
}

/// Adds the pairs that the deck has not given, indexed by two species that count from 0.
void add_pairs_in_file(std::map<Link, PairParameters>& given, const TypedCoefficients& file,
                       const Node& deck, bool charged, Problems& problems) {
  const Node& entry = *entry_of_type(deck, "topology");
  bool objected = false;
  for (const auto& [types, row] : file.section("pair")) {
    const Link pair = {types[0] - 1, types[1] - 1};
    if (row.style == "none") given.insert({pair, {{0, 0}}});
    if (row.style == "zero" || given.contains(pair)) continue;
    std::optional<std::string> fault = fault_in_style(row.style, entry);
    const Location& where = fault ? entry.where : row.where;
    if (!fault) fault = fault_in_columns(row, deck, charged);
    if (fault && !has_epsilon_and_sigma(row.values)) throw LocatedError(where, *fault);
    if (fault && !std::exchange(objected, true)) problems.object(where, *fault);
    given[pair] = {{row.values[0], row.values[1]}};
  }
}

}  // namespace

bool is_charmm_row(const TypedCoefficients::Row& row) {
  if (is_lammps_style(row.style)) return row.style.starts_with("lj/charmm");
  // With no style named, a third value beyond both epsilon and sigma is a cutoff.
  const std::vector<double>& v = row.values;
  return v.size() == 4 && v[2] <= std::max(v[0], v[1]);
}

PairParameters mixed_pair(const PairParameters& a, const PairParameters& b, const Node& entry) {
  const Node* rule = entry.find("mixing");
  const double epsilon = std::sqrt(a.values[0] * b.values[0]);
  if (rule == nullptr && epsilon > 0 && a.values[1] != b.values[1])
    throw LocatedError(entry.where,
                       "this entry needs 'mixing', since a data file does not say it: geometric, "
                       "as is LAMMPS's default, "
                       "or lorentz-berthelot, as for CHARMM and Amber");
  return {{epsilon, rule != nullptr && rule->text == "geometric"
                        ? std::sqrt(a.values[1] * b.values[1])
                        : (a.values[1] + b.values[1]) / 2}};
}

void read_pair_coefficients(Topology& topology, const TypedCoefficients* file, const Node& deck,
                            const std::vector<std::string>& species, Problems& problems) {
  const Node& entry = *entry_of_type(deck, "topology");
  const Node* style = setting_of(entry, "styles", "pair");
  if (style != nullptr && style->text == "none") return;
  if (file == nullptr && topology.lennard_jones.empty())
    throw LocatedError(
        entry.where,
        "this entry needs system.topology, a LAMMPS data file, system.water or system.chains");
  std::map<Link, PairParameters> given = pairs_in_deck(entry, file != nullptr, species);
  if (file != nullptr) add_pairs_in_file(given, *file, deck, topology.charged(), problems);

  const auto count = static_cast<u32>(species.size());
  const auto own = [&](u32 type) -> const PairParameters& {
    if (given.contains({type, type})) return given.at({type, type});
    throw LocatedError(
        entry.where,
        fmt::format(
            "the type {} has no pair coefficients. Give them under coefficients: {{pair: ...}}, "
            "or set styles: {{pair: none}}",
            species[type]));
  };
  topology.lennard_jones.resize(u64{count} * count);
  for (u32 index = 0; index < topology.lennard_jones.size(); ++index) {
    const Link pair = link_of(index / count, index % count);
    if (given.contains(pair)) {
      // The r^-4 term of 12-6-4 ions is a third value, which stays.
      std::vector<double>& values = topology.lennard_jones[index].values;
      values.resize(std::max<std::size_t>(values.size(), 2));
      std::ranges::copy(given.at(pair).values, values.begin());
    } else if (file != nullptr) {
      topology.lennard_jones[index] = mixed_pair(own(pair[0]), own(pair[1]), entry);
    }
  }
}

}  // namespace lockstep
