#include "forces/eam/eam_tables.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/portable_math.hpp"
#include "forces/eam/interpolation.hpp"

namespace lockstep {
namespace {

using portable::to_float;

Polynomial derivative(const Polynomial& p) { return {p[1], 2 * p[2], 3 * p[3], 0}; }

/// A power of two that lets a crowded atom's density fit in 32 bits. Tables of the embedding
/// function may reach far beyond any real density, so the densities from near neighbours bound it
/// too.
double density_quantum(const EamTables& tables, const std::vector<u32>& used) {
  double nearest = 0;
  for (const u32 from : used) {
    for (const u32 at : used) {
      const EamTables::Values& values = tables.density(from, at);
      for (auto i = static_cast<std::size_t>(0.35 * tables.cutoff / tables.distance_step);
           i < values.size(); ++i)
        nearest = std::max(nearest, std::abs(values[i]));
    }
  }
  int exponent = 0;
  std::frexp(std::clamp(48 * nearest, 1e-6 * tables.most_density, tables.most_density), &exponent);
  return std::ldexp(1.0, exponent - 30);
}

class Planner {
 public:
  Planner(const EamPotential& entry, const UnitSystem& units)
      : entry_(entry), tables_(*entry.tables), force_quantum_(units.force_quantum) {
    for (const std::optional<u32>& element : entry.elements) {
      if (element && std::ranges::count(used_, *element) == 0) used_.push_back(*element);
    }
    density_quantum_ = density_quantum(tables_, used_);
  }

  u32 elements() const {
    return static_cast<u32>(used_.size()) +
           (std::ranges::count(entry_.elements, std::optional<u32>()) > 0 ? 1 : 0);
  }

  std::vector<kernel::PairRow> densities() const {
    const std::size_t species = entry_.elements.size();
    TableBuilder builder(species * species + species);
    const auto add = [&](const EamTables::Values& values, double quantum) {
      const float first = builder.next();
      for (const Polynomial& piece : pieces_of(values)) builder.add(piece, 1 / quantum);
      return first;
    };
    std::vector<float> functions;
    std::vector<kernel::Embedding> embeddings;
    const u32 mask = std::bit_ceil(elements()) - 1;
    for (const u32 at : used_) {
      for (const u32 from : used_)
        functions.push_back(add(tables_.density(from, at), density_quantum_));
      embeddings.push_back({to_float(density_quantum_ / tables_.density_step),
                            static_cast<float>(tables_.embedding[at].size()) - 1.5f,
                            add(tables_.embedding[at], force_quantum_),
                            to_float(tables_.most_density / density_quantum_),
                            static_cast<u32>(embeddings.size()), mask});
    }
    embeddings.push_back({0, 0, add({0, 0}, 1), 0, static_cast<u32>(used_.size()), mask});

    for (std::size_t a = 0; a < species; ++a) {
      builder.rows[species * species + a] =
          std::bit_cast<kernel::PairRow>(embeddings[number_of(a)]);
      for (std::size_t b = 0; b < species; ++b) {
        const bool both = entry_.elements[a] && entry_.elements[b];
        kernel::PairRow& row = builder.rows[a * species + b];
        row = both ? row_from(functions[number_of(a) * used_.size() + number_of(b)]) : no_row();
        row.truncation[0] =
            both ? functions[number_of(b) * used_.size() + number_of(a)] : INDEX_BIAS;
      }
    }
    return builder.table();
  }

  std::vector<kernel::PairRow> forces() const {
    TableBuilder builder(std::size_t{elements()} * elements());
    std::ranges::fill(builder.rows, no_row());
    const double slope_factor = 1 / (density_quantum_ * tables_.distance_step);
    for (std::size_t a = 0; a < used_.size(); ++a) {
      for (std::size_t b = 0; b < used_.size(); ++b) {
        builder.rows[a * elements() + b] = row_from(builder.next());
        const auto pair_term = pieces_of(tables_.pair_term(used_[a], used_[b]));
        const auto arriving = pieces_of(tables_.density(used_[b], used_[a]));
        const auto leaving = pieces_of(tables_.density(used_[a], used_[b]));
        for (std::size_t i = 0; i < pair_term.size(); ++i) {
          builder.add(pair_term[i], 1 / force_quantum_);
          builder.add(derivative(arriving[i]), slope_factor);
          if (elements() > 1) builder.add(derivative(leaving[i]), slope_factor);
        }
      }
    }
    return builder.table();
  }

 private:
  /// Among the elements in use, or their number if it has none.
  std::size_t number_of(std::size_t species) const {
    return static_cast<std::size_t>(
        std::ranges::find(used_, entry_.elements[species].value_or(NEVER)) - used_.begin());
  }

  kernel::PairRow row_from(float first) const {
    return lookup_row(tables_.cutoff, tables_.distance_step, tables_.pair_terms[0].size() - 1,
                      first);
  }
  static kernel::PairRow no_row() { return lookup_row(0, 1, 0, INDEX_BIAS); }

  const EamPotential& entry_;
  const EamTables& tables_;
  double force_quantum_;
  double density_quantum_ = 0;
  std::vector<u32> used_;
};

}  // namespace

EamPasses eam_passes(const EamPotential& entry, const UnitSystem& units) {
  const Planner planner(entry, units);
  return {planner.densities(), planner.forces(), planner.elements()};
}

}  // namespace lockstep
