#pragma once

#include <memory>
#include <vector>

#include "core/integers.hpp"
#include "core/portable_math.hpp"
#include "core/wire.hpp"
#include "model/spline.hpp"

namespace lockstep {

/// As in LAMMPS, the force has a spline of its own.
struct PairTable {
  Spline energy, force;
};

/// Of two species. With a cutoff of zero they do not interact.
struct PairParameters {
  std::vector<double> values;  ///< In LAMMPS's order, or in that of an expression's parameters.
  double cutoff = 0;
  std::vector<double> ramp_ends;  ///< The values at the end of a stage, if any differs.
  bool mixed = false;             ///< From those of each species with itself.
  std::shared_ptr<const PairTable> table;

  bool operator==(const PairParameters&) const = default;
  /// A table does not travel.
  friend void carry(Wire& wire, PairParameters& pair) {
    auto& [own_values, own_cutoff, own_ends, own_mixed, own_table] = pair;
    wire(own_values, own_cutoff, own_ends, own_mixed);
  }
};

/// The parameters of every pair of species, by rows. A thousand species have a million pairs, so
/// pairs may share one set of parameters, and copies of the matrix share all of them.
class PairMatrix {
 public:
  PairMatrix() = default;
  /// `numbers` gives each pair's set. Without it, each pair has its own.
  explicit PairMatrix(std::vector<PairParameters> sets, std::vector<u32> numbers = {})
      : parts_(std::make_shared<Parts>(Parts{std::move(sets), std::move(numbers)})) {}

  std::size_t size() const {
    return parts_->numbers.empty() ? sets().size() : parts_->numbers.size();
  }
  const PairParameters& operator[](std::size_t index) const { return sets()[set_of(index)]; }

  /// Every set belongs to at least one pair.
  const std::vector<PairParameters>& sets() const { return parts_->sets; }
  std::size_t set_of(std::size_t index) const {
    return parts_->numbers.empty() ? index : parts_->numbers[index];
  }

  /// Gives each pair a set of its own, to be changed before the matrix is next copied.
  std::vector<PairParameters>& edit() {
    if (parts_.use_count() > 1 || !parts_->numbers.empty()) {
      std::vector<PairParameters> own(size());
      for (std::size_t index = 0; index < own.size(); ++index) own[index] = (*this)[index];
      *this = PairMatrix(std::move(own));
    }
    return parts_->sets;
  }

  friend void carry(Wire& wire, PairMatrix& matrix) {
    if (wire.reading()) matrix = {};
    wire(matrix.parts_->sets, matrix.parts_->numbers);
  }

 private:
  struct Parts {
    std::vector<PairParameters> sets;
    std::vector<u32> numbers;
  };

  std::shared_ptr<Parts> parts_ = std::make_shared<Parts>();
};

/// The c6 and c12 of u = c12 / r^12 - c6 / r^6.
inline double lennard_jones_factor(const PairParameters& pair, int power) {
  return 4 * pair.values[0] * portable::power(pair.values[1], power);
}

}  // namespace lockstep
