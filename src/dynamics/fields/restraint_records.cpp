#include "dynamics/fields/restraint_records.hpp"

#include <map>

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

kernel::host::FlatRestraint flat_record(const BondedTerm& term, Setpoint scale,
                                        double force_quantum) {
  using namespace kernel::host;
  using portable::to_float;
  const std::array<double, 6>& v = term.values;
  FlatRestraint record{.stiffness = to_float(scale.from * v[0] / force_quantum),
                       .change = to_float((scale.to - scale.from) * v[0] / force_quantum)};
  if (term.kind == BondedTerm::Kind::flat_bottom) {
    record.kind = v[3] != 0 ? RESTRAINT_KEEPS_OUT : RESTRAINT_KEEPS_IN;
    record.axes = static_cast<u32>(v[2]);
    record.width = to_float(v[1]);
  } else {
    record.kind = RESTRAINT_DIHEDRAL;
    std::ranges::copy(term.atoms(), record.atoms);
    record.center = to_float(v[1]);
    record.width = to_float(v[2]);
  }
  return record;
}

}  // namespace

kernel::host::Restraining RestraintRecords::add(const System& system, u32 atoms, const Stage& stage,
                                                u64 first_slot, double force_quantum) {
  const Setpoint scale = stage.restraint_scale;
  std::multimap<u32, const BondedTerm*> terms;
  for (const BondedTerm& term : system.molecules().terms) {
    if (term.family != Family::restraint || term.restraint_set != stage.restraint_set) continue;
    for (const u32 id : term.atoms()) terms.emplace(id, &term);
  }
  if (terms.empty() && !stage.has(GroupAction::Kind::position_restraint))
    return kernel::host::RESTRAINS_NOTHING;
  const std::vector<FixedPosition> places = restraint_positions(system.extended);
  numbers.resize(first_slot + atoms, NEVER);
  auto next = terms.begin();
  for (u32 id = 0; id < atoms; ++id) {
    kernel::host::Restraint record = {.first_term = static_cast<u32>(flats.size())};
    Vec3 stiffness, change;
    for (; next != terms.end() && next->first == id; ++next) {
      const BondedTerm& term = *next->second;
      if (term.kind == BondedTerm::Kind::restraint) {
        const Vec3 k = {term.values[0], term.values[1], term.values[2]};
        stiffness += scale.from * k;
        change += (scale.to - scale.from) * k;
      } else {
        flats.push_back(flat_record(term, scale, force_quantum));
        ++record.term_count;
      }
    }
    for (const GroupAction& action : stage.group_actions) {
      if (action.kind != GroupAction::Kind::position_restraint ||
          (system.groups_of(id) >> action.group & 1) == 0)
        continue;
      stiffness += action.value;
      change += action.change;
    }
    if (record.term_count == 0 && stiffness == Vec3{} && change == Vec3{}) continue;
    const FixedPosition place = places.empty() ? FixedPosition{} : places[id];
    record.image = std::bit_cast<kernel::Image>(place.image);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      record.place[axis] = static_cast<u32>(place.fraction[axis] >> 32);
      record.stiffness[axis] = portable::to_float(stiffness[axis] / force_quantum);
      record.change[axis] = portable::to_float(change[axis] / force_quantum);
    }
    numbers[first_slot + id] = static_cast<u32>(records.size());
    records.push_back(record);
  }
  return places.empty() ? kernel::host::RESTRAINS_IN_PLACE : kernel::host::RESTRAINS_TO_PLACES;
}

}  // namespace lockstep
