#include "support/force_checks.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <numeric>

#include "reference/evaluator.hpp"

namespace lockstep::testing {
namespace {

double energy_of(const Model& model) {
  const std::vector<double> energies = reference::evaluate(model).totals.energies;
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

}  // namespace

std::vector<Vec3> read_forces(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<Vec3> forces;
  for (std::string line; std::getline(file, line);) {
    Vec3 force;
    if (std::istringstream(line) >> force.x >> force.y >> force.z) forces.push_back(force);
  }
  return forces;
}

double relative_error(const std::vector<Vec3>& forces, const std::vector<Vec3>& expected) {
  double errors = 0, squares = 0;
  for (std::size_t id = 0; id < expected.size(); ++id) {
    errors += dot(forces.at(id) - expected[id], forces.at(id) - expected[id]);
    squares += dot(expected[id], expected[id]);
  }
  return std::sqrt(errors / squares);
}

void expect_finite_differences(Random& random, const Model& model, const Evaluation& result) {
  constexpr double step = 1e-5;
  const auto direction = [&] {
    return Vec3{uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
  };
  Model ahead = model, behind = model;
  double work = 0, squares = 0;
  for (std::size_t id = 0; id < model.system.atoms.size(); ++id) {
    const Vec3 move = direction();
    model.system.shift(ahead.system.atoms[id].position, step * move);
    model.system.shift(behind.system.atoms[id].position, -step * move);
    work += dot(move, result.atoms.forces[id]);
    squares += dot(result.atoms.forces[id], result.atoms.forces[id]);
  }
  EXPECT_NEAR((energy_of(behind) - energy_of(ahead)) / (2 * step), work, 3e-5 * std::sqrt(squares));

  // As a barostat strains the box. This matters where the energy changes if the system turns.
  const Mat3 strain = {direction(), Vec3{0, direction().y, direction().z},
                       Vec3{0, 0, direction().z}};
  const auto strained_by = [&](double amount) {
    Model strained = model;
    Mat3 vectors = model.system.box.vectors();
    for (Vec3& vector : vectors) vector += amount * (strain * vector);
    strained.system.box = Box(vectors);
    return energy_of(strained);
  };
  work = 0;
  for (std::size_t row = 0; row < 3; ++row) work += dot(strain[row], result.totals.virial[row]);
  EXPECT_NEAR((strained_by(-step) - strained_by(step)) / (2 * step), work,
              1e-4 * std::sqrt(squares));
}

}  // namespace lockstep::testing
