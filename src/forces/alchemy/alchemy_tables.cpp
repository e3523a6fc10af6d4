#include "forces/alchemy/alchemy_tables.hpp"

#include <algorithm>
#include <numbers>

#include "core/portable_math.hpp"
#include "forces/bonded/bonded_tables.hpp"
#include "forces/pair/pair_table.hpp"

namespace lockstep {
namespace {

using portable::to_float;

/// A term's energy is its strengths times a function of its other values.
bool is_strength(const BondedTerm& term, std::size_t value) {
  using Kind = BondedTerm::Kind;
  return value == 0 || term.kind == Kind::cosine_series ||
         (term.kind == Kind::cosine_angle && value == 1);
}

// The central difference is exact where the energy is quadratic in the other values, and for a
// phase that moves by a right angle. That leaves Morse's bond, which gets a short step.
kernel::host::MixedTerm mixed_record(const std::array<BondedTerm, 2>& states, double lambda,
                                     double quantum) {
  const BondedTerm own = mixed_term(states, lambda);
  const double step = own.kind == BondedTerm::Kind::morse ? 1.0 / 64 : 1.0 / 4;
  BondedTerm stiffer = own, ahead = mixed_term(states, lambda + step),
             behind = mixed_term(states, lambda - step);
  for (std::size_t n = 0; n < own.values.size(); ++n) {
    if (!is_strength(own, n)) continue;
    stiffer.values[n] = states[1].values[n] - states[0].values[n];
    ahead.values[n] = behind.values[n] = own.values[n];
  }
  kernel::host::MixedTerm record = {.weight = to_float(0.5 / step)};
  if (own.kind == BondedTerm::Kind::periodic) {
    ahead.values[2] = own.values[2] + std::numbers::pi / 2;
    behind.values[2] = own.values[2] - std::numbers::pi / 2;
    record.weight = to_float((states[1].values[2] - states[0].values[2]) / 2);
  }
  const auto put = [quantum](const BondedTerm& term, float* values) {
    std::ranges::transform(kernel_term(term, {}, quantum).values, values, to_float);
  };
  put(own, record.own);
  put(stiffer, record.stiffer);
  put(ahead, record.ahead);
  put(behind, record.behind);
  return record;
}

kernel::host::PerturbedTerm term_record(u32 kind, std::span<const u32> ids,
                                        const NamedAtoms& named) {
  kernel::host::PerturbedTerm record = {.kind = kind};
  for (std::size_t n = 0; n < MOST_TERM_ATOMS; ++n)
    record.names[n] = named.place_of(ids[std::min(n, ids.size() - 1)]);
  return record;
}

kernel::host::PerturbedTerm pair_record(const AlchemyPotential::OneFour& pair,
                                        const NamedAtoms& named, double quantum) {
  kernel::host::PerturbedTerm record =
      term_record(kernel::host::BONDED_LENNARD_JONES, pair.ids, named);
  for (std::size_t state = 0; state < 2; ++state) {
    const PairNumbers numbers =
        lennard_jones_style.coefficients(pair.lennard_jones[state], quantum);
    record.products[state] = to_float(pair.products[state] / quantum);
    record.rows[state] = {numbers[0] > 0 ? to_float(no_cutoff * no_cutoff) : 0,
                          {to_float(numbers[0]), to_float(numbers[1])}};
  }
  return record;
}

std::vector<u32> roles_of(const AlchemyPotential& entry, const DeviceState& state) {
  std::vector<u32> roles(state.system_atoms, PLAIN_ATOM);
  for (u32 number = 0; number < entry.atoms.size(); ++number)
    roles[entry.atoms[number].id] = number;
  for (const auto& [a, b] : state.topology.source->exclusions) {
    if (roles[a] < entry.atoms.size()) roles[b] = std::min(roles[b], EXCLUDING_ATOM);
    if (roles[b] < entry.atoms.size()) roles[a] = std::min(roles[a], EXCLUDING_ATOM);
  }
  return roles;
}

kernel::host::AlchemyForm form_of(const AlchemyPotential& entry, const DeviceState& state) {
  const double reach =
      std::max({entry.lennard_jones[0].longest_cutoff(), entry.lennard_jones[1].longest_cutoff(),
                entry.coulomb ? entry.coulomb->radius : 0});
  const auto tail = [&](std::size_t end) {
    return to_float(entry.tail_of(end, entry.atoms_by_species, 1).energy /
                    state.units.force_quantum);
  };
  return {.atoms = static_cast<u32>(entry.atoms.size()),
          .terms = static_cast<u32>(entry.terms.size() + entry.pairs.size()),
          .windows = static_cast<u32>(entry.windows.size()),
          .species = static_cast<u32>(state.species.size()),
          .species_mask = state.topology.species_mask,
          .charged = entry.coulomb != nullptr,
          .excluding = state.topology.excludes,
          .every_slope = entry.every_slope,
          .reach2 = to_float(reach * reach),
          .alpha = to_float(entry.soft_core.alpha),
          .sigma6 = to_float(portable::power(entry.soft_core.sigma, 6)),
          .squared = entry.soft_core.power == 2,
          .soft_charges = entry.soft_core.coulomb,
          .tails = {tail(0), tail(1)}};
}

}  // namespace

std::vector<u32> atoms_named_by(const AlchemyPotential& entry) {
  std::vector<u32> ids;
  for (const AlchemyPotential::Atom& atom : entry.atoms) ids.push_back(atom.id);
  for (const AlchemyPotential::OneFour& pair : entry.pairs)
    std::ranges::copy(pair.ids, std::back_inserter(ids));
  for (const auto& states : entry.terms)
    std::ranges::copy(states[0].atoms(), std::back_inserter(ids));
  return distinct(std::move(ids));
}

AlchemyTables::AlchemyTables(const AlchemyPotential& entry, const DeviceState& state,
                             const NamedAtoms& named)
    : roles(state.domain.from_first([&] { return roles_of(entry, state); })),
      form(form_of(entry, state)) {
  const double quantum = state.units.force_quantum;
  const auto charge = [&](double value) {
    return entry.coulomb ? to_float(value / state.topology.charge_unit) : 0;
  };
  for (const AlchemyPotential::Atom& atom : entry.atoms)
    atoms.push_back({atom.id,
                     named.place_of(atom.id),
                     atom.species,
                     atom.molecule.value_or(NEVER),
                     {charge(atom.charges[0]), charge(atom.charges[1])}});
  for (const auto& states : entry.terms)
    terms.push_back(
        term_record(kernel_term(states[0], {}, quantum).kind, states[0].atoms(), named));
  for (const AlchemyPotential::OneFour& pair : entry.pairs)
    terms.push_back(pair_record(pair, named, quantum));
  for (const PairPotential& end : entry.lennard_jones)
    std::ranges::copy(pair_table(end, state.units), std::back_inserter(rows));
  for (const Lambdas& lambdas : entry.windows) {
    windows.push_back({to_float(lambdas[0]), to_float(lambdas[1]), to_float(lambdas[2])});
    for (const auto& states : entry.terms)
      mixed_terms.push_back(mixed_record(states, lambdas[2], quantum));
    mixed_terms.resize(windows.size() * terms.size());
  }
}

}  // namespace lockstep
