#include "formats/topology/gromacs_state_b.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep {
namespace {

/// True if a term can go from one to the other by its values alone.
bool can_be_mixed(const BondedTerm& a, const BondedTerm& b) {
  return a.kind == b.kind && a.ids == b.ids &&
         (a.kind != BondedTerm::Kind::periodic || a.values[1] == b.values[1]);
}

/// For periodic dihedrals and Urey-Bradley terms, whose first value is their strength.
std::array<double, 6> switched_off(std::array<double, 6> values) {
  values[0] = 0;
  return values;
}

}  // namespace

void GromacsStates::add(const MoleculeLine& own) {
  const std::size_t first_term = a.topology.terms.size();
  a.add(own);
  if (result_ == nullptr) return;
  b.topology.terms.clear();
  b.topology.constraints.clear();
  try {
    b.add(own);
  } catch (const InputError&) {
    if (own.section == "atoms" || own.section == "pairs") throw;
    problems_.warn(
        own.line.where,
        "the types of state B have no values for this line, so it keeps those of state A");
    return;
  }
  join_terms(first_term, own.line);
  if (own.section == "constraints" &&
      a.topology.constraints.back().length != b.topology.constraints.back().length)
    stretched.push_back(a.topology.constraints.back().atoms);
}

// A term that only one state has fades in or out.
void GromacsStates::join_terms(std::size_t first, const TopLine& line) {
  using Kind = BondedTerm::Kind;
  std::vector<BondedTerm>& unmatched = b.topology.terms;
  for (BondedTerm& term : std::span(a.topology.terms).subspan(first)) {
    const auto other = std::ranges::find_if(
        unmatched, [&](const BondedTerm& one) { return can_be_mixed(term, one); });
    std::array<double, 6> values = switched_off(term.values);
    if (other != unmatched.end()) {
      values = other->values;
      unmatched.erase(other);
    }
    if (values == term.values) continue;
    if (term.family == Family::restraint || term.kind == Kind::cmap || term.kind == Kind::fene)
      throw line.fault(
          "a position or dihedral restraint, a CMAP or a FENE bond cannot differ in state B");
    if (term.kind == Kind::harmonic_improper)
      values[1] = term.values[1] + std::remainder(values[1] - term.values[1], 2 * std::numbers::pi);
    if (term.family == Family::bond &&
        BondedTerm{.kind = term.kind, .values = values}.rest_length() != term.rest_length())
      stretched.push_back(link_of(term.ids[0], term.ids[1]));
    give_state_b(term, values);
  }
  for (const BondedTerm& term : unmatched) {
    BondedTerm& faded = a.topology.terms.emplace_back(term);
    faded.values = switched_off(term.values);
    give_state_b(faded, term.values);
  }
}

void GromacsStates::give_state_b(BondedTerm& term, std::array<double, 6> values) {
  result_->term_values.push_back(values);
  term.state_b = static_cast<u32>(result_->term_values.size());
}

}  // namespace lockstep
