#include "source/rigid_body.hpp"

#include <Eigen/SVD>

#include <numeric>

namespace lockstep {
namespace {

/// Returns the singular value decomposition of the covariance of two sets of points.
Eigen::JacobiSVD<Eigen::Matrix3d> decomposed_covariance(std::span<const Vec3> first,
                                                        std::span<const Vec3> second,
                                                        std::span<const double> weights) {
  const Vec3 first_centre = weighted_centre(first, weights);
  const Vec3 second_centre = weighted_centre(second, weights);
  Mat3 sums{};
  for (std::size_t point = 0; point < weights.size(); ++point) {
    const Vec3 arm = weights[point] * (first[point] - first_centre);
    for (std::size_t row = 0; row < 3; ++row)
      sums[row] += arm[row] * (second[point] - second_centre);
  }
  Eigen::Matrix3d covariance;
  for (int row = 0; row < 3; ++row) covariance.row(row) << sums[row].x, sums[row].y, sums[row].z;
  return Eigen::JacobiSVD<Eigen::Matrix3d>(covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
}

Mat3 columns_of(const Eigen::Matrix3d& matrix) {
  const auto column = [&](int n) { return Vec3{matrix(0, n), matrix(1, n), matrix(2, n)}; };
  return {column(0), column(1), column(2)};
}

}  // namespace

std::vector<Vec3> positions_of(const Snapshot& frame, std::span<const u32> atoms) {
  std::vector<Vec3> points(atoms.size());
  std::ranges::transform(atoms, points.begin(), [&](u32 atom) { return frame.positions[atom]; });
  return points;
}

std::vector<double> weights_of(const Contents& contents, std::span<const u32> atoms, bool by_mass) {
  std::vector<double> weights(atoms.size());
  std::ranges::transform(atoms, weights.begin(),
                         [&](u32 atom) { return by_mass ? contents.mass(atom) : 1; });
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights)
    weight = total > 0 ? weight / total : 1 / static_cast<double>(atoms.size());
  return weights;
}

Vec3 weighted_centre(std::span<const Vec3> points, std::span<const double> weights) {
  Vec3 centre;
  for (std::size_t point = 0; point < points.size(); ++point)
    centre += weights[point] * points[point];
  return centre;
}

PrincipalAxes::PrincipalAxes(std::span<const Vec3> points, std::span<const double> weights) {
  const auto tensor = decomposed_covariance(points, points, weights);
  const auto& values = tensor.singularValues();
  variances = {values(0), values(1), values(2)};
  directions = columns_of(tensor.matrixU());
}

Superposition::Superposition(std::span<const Vec3> points, std::span<const Vec3> targets,
                             std::span<const double> weights)
    : from_(weighted_centre(points, weights)), to_(weighted_centre(targets, weights)) {
  const auto covariance = decomposed_covariance(points, targets, weights);
  const Mat3 before = columns_of(covariance.matrixU());
  Mat3 after = columns_of(covariance.matrixV());
  // Where the best fit would be a reflection, the axis that matters least is reversed.
  if (determinant(before) * determinant(after) < 0) after[2] = -1.0 * after[2];
  for (std::size_t row = 0; row < 3; ++row)
    rotation_[row] = Vec3{after[0][row], after[1][row], after[2][row]} * before;
}

void Superposition::apply(Snapshot& frame) const {
  for (Vec3& position : frame.positions) position = moved(position);
  for (std::vector<Vec3>* field : {&frame.velocities, &frame.forces}) {
    for (Vec3& vector : *field) vector = rotation_ * vector;
  }
  for (Mat3& stress : frame.stresses) {
    const auto row = [&](std::size_t axis) { return rotation_ * (rotation_[axis] * stress); };
    stress = {row(0), row(1), row(2)};
  }
}

}  // namespace lockstep
