// Variables and biases. Only their values are written here, and forces are differences of those.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/nearest_image.hpp"
#include "forces/bias/bias_potential.hpp"
#include "reference/angles.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace reference {
namespace {

/// The members of each point of a variable, in box vectors, and those of its reference.
struct Members {
  std::vector<std::vector<Vec3>> points;
  std::vector<Vec3> reference;
  Box cell;
  Mat3 box = cell.vectors();  ///< Derivatives strain it, and leave the cell to choose the images.

  Vec3 nearest(Vec3 d) const {
    const Vec3 rounded = d - Vec3{std::round(d.x), std::round(d.y), std::round(d.z)};
    if (!cell.tilted()) return rounded * box;
    return reciprocal_of(cell.vectors()) * nearest_image(cell, rounded * cell.vectors()) * box;
  }
};

double coordination(const CollectiveVariable& variable, const Members& members) {
  const double cutoff = variable.contact.cutoff;
  const auto plain = [&, &own = variable.contact](double r) {
    const double x = std::max(r - own.d0, 0.0) / own.r0;
    return std::abs(x - 1) < 1e-7 ? 1.0 * own.n / own.m
                                  : (1 - std::pow(x, own.n)) / (1 - std::pow(x, own.m));
  };
  double sum = 0;
  for (std::size_t a = 0; a < members.points.front().size(); ++a) {
    for (std::size_t b = 0; b < members.points.back().size(); ++b) {
      const double r = norm(members.nearest(members.points.front()[a] - members.points.back()[b]));
      if (r < cutoff && variable.points.front().ids[a] != variable.points.back().ids[b])
        sum += (plain(r) - plain(cutoff)) / (1 - plain(cutoff));
    }
  }
  return members.points.size() == 1 ? sum / 2 : sum;
}

/// The most that a rotation can make of the trace. By Kabsch, that is the sum of the singular
/// values, with the least taking the determinant's sign. It is the largest root of a quartic.
double best_trace(const Mat3& c, double bound) {
  double squares = 0, minors = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    const Vec3 cofactors = cross(c[(row + 1) % 3], c[(row + 2) % 3]);
    squares += dot(c[row], c[row]);
    minors += dot(cofactors, cofactors);
  }
  const double determinant = dot(c[0], cross(c[1], c[2]));
  double x = bound;
  for (int step = 0; step < 100; ++step) {
    const double excess = x * x - squares, slope = 4 * x * excess - 8 * determinant;
    if (slope > 0) x -= (excess * excess - 8 * determinant * x - 4 * minors) / slope;
  }
  return x;
}

double shape(const CollectiveVariable& variable, const Members& members, Vec3 centre) {
  double squares = 0;
  Mat3 covariance{};
  for (std::size_t n = 0; n < members.points.front().size(); ++n) {
    const Vec3 d = (members.points.front()[n] - centre) * members.box;
    const double weight = variable.points.front().weights[n];
    squares += weight * (dot(d, d) + dot(members.reference[n], members.reference[n]));
    add_outer_product(covariance, weight * members.reference[n], d);
  }
  if (variable.kind == CollectiveVariable::Kind::rmsd)
    squares -= 2 * best_trace(covariance, squares / 2);
  return std::sqrt(std::max(squares, 0.0));
}

double value_of(const CollectiveVariable& variable, const Members& members) {
  std::vector<Vec3> centres(variable.points.size()), places(4);
  for (std::size_t point = 0; point < centres.size(); ++point) {
    for (std::size_t n = 0; n < members.points[point].size(); ++n)
      centres[point] += variable.points[point].weights[n] * members.points[point][n];
    if (point > 0)
      places[point] = places[point - 1] + members.nearest(centres[point] - centres[point - 1]);
  }
  switch (variable.kind) {
    case CollectiveVariable::Kind::distance:
      return norm(places[1]);
    case CollectiveVariable::Kind::component:
      return dot(places[1], variable.direction);
    case CollectiveVariable::Kind::position:
      return dot(centres[0] * members.box, variable.direction);
    case CollectiveVariable::Kind::angle:
      return angle_between(places[0] - places[1], places[2] - places[1]);
    case CollectiveVariable::Kind::dihedral:
      return dihedral_of(places.data());
    case CollectiveVariable::Kind::gyration:
    case CollectiveVariable::Kind::rmsd:
      return shape(variable, members, centres[0]);
    case CollectiveVariable::Kind::coordination:
      break;
  }
  return coordination(variable, members);
}

/// Adds what a bias does that has this slope by the variable.
void add_slope(const Sum& sum, const CollectiveVariable& variable, Members members, double slope) {
  constexpr double step = 1e-5;
  const auto derivative = [&](auto& changed, auto change) {
    const auto kept = changed;
    changed = change(kept, step);
    const double ahead = value_of(variable, members);
    changed = change(kept, -step);
    const double behind = value_of(variable, members);
    changed = kept;
    return slope * variable.difference(ahead, behind) / (2 * step);
  };
  const Mat3 reciprocal = reciprocal_of(members.box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 along = {reciprocal[0][axis], reciprocal[1][axis], reciprocal[2][axis]};
    for (std::size_t point = 0; point < variable.points.size(); ++point) {
      for (std::size_t n = 0; n < members.points[point].size(); ++n)
        sum.result.atoms.forces[variable.points[point].ids[n]][axis] -= derivative(
            members.points[point][n], [&](Vec3 place, double by) { return place + by * along; });
    }
    for (std::size_t from = 0; from < 3; ++from) {
      const double part = derivative(members.box, [&](Mat3 box, double by) {
        for (Vec3& vector : box) vector[std::min(axis, from)] += by * vector[std::max(axis, from)];
        return box;
      });
      sum.result.totals.virial[from][axis] -= part;
    }
  }
}

}  // namespace
}  // namespace reference

// A structure as it is given has no hills yet.
void BiasPotential::add_reference_terms(const reference::Sum& sum) const {
  const System& system = sum.system;
  const auto references = system.extended.get(variable_references);
  std::vector<reference::Members> all;
  std::size_t next = 0;
  for (const CollectiveVariable& variable : *variables) {
    reference::Members members = {.cell = system.box};
    for (const CollectiveVariable::Point& point : variable.points) {
      std::vector<Vec3>& places = members.points.emplace_back();
      for (const u32 id : point.ids) {
        places.push_back(unwrapped_coordinates(system, id));
        const std::array<float, 4> own =
            references.empty() ? std::array<float, 4>{} : references[next++];
        members.reference.push_back(system.box.to_user(Vec3{own[0], own[1], own[2]}));
      }
    }
    sum.quantities[all.size()] = reference::value_of(variable, members);
    all.push_back(std::move(members));
  }
  sum.add_energy(variables->front().points.front().ids.front(), well_energy(sum.quantities));
  for (const Well& well : wells) {
    const CollectiveVariable& variable = (*variables)[well.variable];
    const double offset = variable.difference(sum.quantities[well.variable], well.centre.from);
    const double excess = offset - std::clamp(offset, -well.below, well.above);
    if (excess != 0) reference::add_slope(sum, variable, all[well.variable], well.k.from * excess);
  }
}

}  // namespace lockstep
