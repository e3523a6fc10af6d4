#include "forces/bonded/bonded_tables.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/portable_math.hpp"

namespace lockstep {

KernelTerm kernel_term(const BondedTerm& term, const BondedPotential& entry, double quantum) {
  using namespace kernel::host;
  using Kind = BondedTerm::Kind;
  const std::array<double, 6>& v = term.values;
  const double k = v[0] / quantum;
  const auto factor = [&](double epsilon, double sigma, int power) {
    return lennard_jones_factor({{epsilon, sigma}}, power) / quantum;
  };
  switch (term.kind) {
    case Kind::harmonic_bond:
      return {BONDED_HARMONIC_BOND, {k, v[1]}};
    case Kind::fene:
      return {BONDED_FENE,
              {factor(v[2], v[3], 12), factor(v[2], v[3], 6), portable::cube_root(2) * v[3] * v[3],
               -v[2] / quantum, k, v[1] * v[1]}};
    case Kind::morse:
      return {BONDED_MORSE, {k, v[1], v[2]}};
    case Kind::quartic_bond:
      return {BONDED_QUARTIC_BOND, {k, v[1]}};
    case Kind::lennard_jones:
      return {BONDED_LENNARD_JONES,
              {factor(v[0], v[1], 12), factor(v[0], v[1], 6), v[2] > 0 ? v[2] * v[2] : 1e30,
               v[3] / quantum}};
    case Kind::coulomb:
      return {BONDED_COULOMB, {k}};
    case Kind::harmonic_angle:
      return {BONDED_HARMONIC_ANGLE, {k, v[1]}};
    case Kind::cosine_angle:
      return {BONDED_COSINE_ANGLE, {k, v[1] / quantum, v[2]}};
    case Kind::periodic:
      return {BONDED_PERIODIC, {k, v[1], portable::cos(v[2]), portable::sin(v[2])}};
    case Kind::cosine_series:
      return {BONDED_COSINE_SERIES,
              {k, v[1] / quantum, v[2] / quantum, v[3] / quantum, v[4] / quantum, v[5] / quantum}};
    case Kind::harmonic_improper:
      return {BONDED_HARMONIC_IMPROPER, {k, v[1], v[2]}};
    case Kind::cmap: {
      const CorrectionMap& map = entry.maps.at(static_cast<std::size_t>(v[0]));
      std::vector<double> values = {static_cast<double>(map.points)};
      for (const std::array<double, 16>& patch : map.patches()) {
        for (const double coefficient : patch) values.push_back(coefficient / quantum);
      }
      return {BONDED_CMAP, values};
    }
    case Kind::restricted_angle:
      return {BONDED_RESTRICTED_ANGLE, {k, v[1]}};
    case Kind::restraint:
    case Kind::flat_bottom:
    case Kind::dihedral_restraint:
      break;
  }
  throw std::logic_error("restraints are no entry of the force field");
}

BondedTables::BondedTables(const std::vector<Entry>& entries, double force_quantum) {
  std::map<std::pair<BondedTerm::Kind, std::array<double, 6>>, kernel::host::BondedRecord> known;
  std::size_t count = 0;
  for (const Entry& entry : entries) count += entry.potential.terms.size();
  records.reserve(count);
  for (const Entry& entry : entries) {
    for (const BondedTerm& term : entry.potential.terms) {
      const auto [alike, is_new] = known.try_emplace({term.kind, term.values});
      if (is_new) {
        const KernelTerm own = kernel_term(term, entry.potential, force_quantum);
        alike->second = {.kind = own.kind, .values = static_cast<u32>(values.size())};
        for (const double value : own.values) values.push_back(portable::to_float(value));
      }
      kernel::host::BondedRecord& record = records.emplace_back(alike->second);
      record.entry = entry.index;
      for (std::size_t n = 0; n < MOST_TERM_ATOMS; ++n)
        record.atoms[n] = term.ids[std::min(n, term.count() - 1)];
    }
  }
  const auto least_id = [](const kernel::host::BondedRecord& record) {
    return std::ranges::min(record.atoms);
  };
  std::ranges::stable_sort(records, {}, least_id);
  for (std::size_t first = 0; first < records.size(); first += CHUNK_TERMS) {
    const auto chunk = std::span(records).subspan(
        first, std::min<std::size_t>(CHUNK_TERMS, records.size() - first));
    first_ids.push_back(least_id(chunk.front()));
    // Neighbouring threads then take one branch.
    std::ranges::stable_sort(chunk, {}, &kernel::host::BondedRecord::kind);
  }
}

}  // namespace lockstep
