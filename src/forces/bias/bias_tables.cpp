#include "forces/bias/bias_tables.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

using portable::to_float;

static_assert(static_cast<u32>(CollectiveVariable::Kind::coordination) ==
              kernel::host::VARIABLE_COORDINATION);

kernel::host::Contact contact_record(const CollectiveVariable::Contact& contact) {
  const double x = (contact.cutoff - contact.d0) / contact.r0;
  const auto geometric_sum = [x](u32 terms) {
    double sum = 0;
    while (terms-- > 0) sum = sum * x + 1;
    return sum;
  };
  const double end = geometric_sum(contact.n) / geometric_sum(contact.m);
  return {contact.n,
          contact.m,
          to_float(contact.d0),
          to_float(1 / contact.r0),
          to_float(contact.cutoff * contact.cutoff),
          to_float(1 / (1 - end)),
          to_float(-end / (1 - end))};
}

/// The spline widens a hill by a third of a cell squared, so its coefficients are narrower by that.
double narrowed_width(const Metadynamics::Axis& axis) {
  const double cells = axis.sigma / axis.spacing;
  return std::sqrt(cells * cells - 1.0 / 3);
}

kernel::host::BiasReplica settings_of(const BiasPotential& entry, u32 replica, double quantum) {
  if (!entry.metadynamics) return {};
  const Metadynamics& own = *entry.metadynamics;
  double height = own.height / quantum;
  for (const Metadynamics::Axis& axis : own.axes)
    height *= axis.sigma / axis.spacing / narrowed_width(axis);
  return {{},
          to_float(height),
          to_float(quantum / (own.thermal_energy * (own.bias_factor - 1))),
          own.family.value_or(~replica)};
}

}  // namespace

std::vector<u32> atoms_named_by(const BiasPotential& entry) {
  std::vector<u32> ids;
  for (const CollectiveVariable& variable : *entry.variables) {
    for (const CollectiveVariable::Point& point : variable.points)
      std::ranges::copy(point.ids, std::back_inserter(ids));
  }
  return distinct(std::move(ids));
}

BiasTables::BiasTables(const ForceContext& context, const BiasPotential& entry,
                       const NamedAtoms& named) {
  const DeviceState& state = context.state;
  const double quantum = state.units.force_quantum;
  for (const CollectiveVariable& variable : *entry.variables) {
    const Vec3 direction = state.boxes.front().to_engine(variable.direction);
    kernel::host::Variable record = {
        .kind = static_cast<u32>(variable.kind),
        .direction = {to_float(direction.x), to_float(direction.y), to_float(direction.z)}};
    const bool counts = variable.kind == CollectiveVariable::Kind::coordination;
    if (counts) record.contact = contact_record(variable.contact);
    record.starts[0] = static_cast<u32>(members.size());
    for (const CollectiveVariable::Point& point : variable.points) {
      // Rounding the running sum makes the weights add up exactly.
      double sum = 0;
      i64 before = 0;
      for (std::size_t n = 0; n < point.ids.size(); ++n) {
        sum += point.weights[n];
        const i64 after = counts                      ? 0
                          : n + 1 == point.ids.size() ? i64{1} << 32
                                                      : std::llround(0x1p32 * sum);
        members.push_back({after - std::exchange(before, after), named.place_of(point.ids[n]),
                           static_cast<u32>(variables.size()), record.points});
      }
      record.starts[++record.points] = static_cast<u32>(members.size());
    }
    form.shapes |= u32{record.kind == kernel::host::VARIABLE_GYRATION ||
                       record.kind == kernel::host::VARIABLE_RMSD};
    variables.push_back(record);
  }

  for (u32 replica = 0; replica < state.replica_count(); ++replica) {
    const auto& own = context.of_replica<BiasPotential>(replica);
    for (const Well& well : own.wells)
      wells.push_back({well.variable,
                       (*entry.variables)[well.variable].periodic(),
                       {to_float(well.k.from / quantum), to_float(well.k.to / quantum)},
                       {to_float(well.centre.from), to_float(well.centre.to)},
                       to_float(well.below),
                       to_float(well.above)});
    settings.push_back(settings_of(own, replica, quantum));
  }

  form.variables = static_cast<u32>(variables.size());
  form.members = static_cast<u32>(members.size());
  form.wells = static_cast<u32>(entry.wells.size());
  form.works = entry.work_quantum > 0;
  if (!entry.metadynamics) return;
  form.grid_points = static_cast<u32>(entry.metadynamics->points());
  for (const Metadynamics::Axis& axis : entry.metadynamics->axes)
    form.grid[form.axes++] = {axis.variable,
                              axis.points,
                              (*entry.variables)[axis.variable].periodic(),
                              to_float(axis.first),
                              to_float(1 / axis.spacing),
                              to_float(1 / narrowed_width(axis))};
}

}  // namespace lockstep
