#include "measure/density_waves.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

namespace lockstep {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// The wave vectors (h, k, l) with l from `first` on.
struct WaveRow {
  int h, k, first;
  std::size_t count;
  Vec3 start;  ///< q of the first.
};

std::vector<WaveRow> wave_rows(const Cell& cell, int dimension, double q_max) {
  // l counts along a, which a flat system has too.
  const auto& [along_l, along_k, along_h] = cell.reciprocal();
  const double radius = q_max / turn;
  const auto most = [&](std::size_t axis) {
    return static_cast<int>(radius * norm(cell.box().vectors()[axis]));
  };
  std::vector<WaveRow> rows;
  for (int h = 0; h <= (dimension == 2 ? 0 : most(2)); ++h) {
    for (int k = h == 0 ? 0 : -most(1); k <= most(1); ++k) {
      const Vec3 base = h * along_h + k * along_k;
      const double middle = -dot(base, along_l) / dot(along_l, along_l);
      const double square =
          middle * middle + (radius * radius - dot(base, base)) / dot(along_l, along_l);
      if (square < 0) continue;
      const int first =
          h == 0 && k == 0 ? 1 : static_cast<int>(std::ceil(middle - std::sqrt(square)));
      const int last = static_cast<int>(std::floor(middle + std::sqrt(square)));
      if (last >= first)
        rows.push_back({h, k, first, static_cast<std::size_t>(last - first + 1),
                        turn * (base + first * along_l)});
    }
  }
  return rows;
}

/// exp(2 pi i phase / 2^32), to 3e-7.
std::complex<float> wave(u32 phase) {
  static const std::vector<std::complex<float>> table = [] {
    std::vector<std::complex<float>> values(4096);
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = std::polar(1.0, turn * (static_cast<double>(index) + 0.5) / 4096);
    return values;
  }();
  const std::complex<float> near = table[phase >> 20];
  const float rest = static_cast<float>(static_cast<i32>(phase & 0xfffff) - 0x80000) *
                     static_cast<float>(turn * 0x1p-32);
  const float shrink = 1 - rest * rest / 2;
  return {shrink * near.real() - rest * near.imag(), shrink * near.imag() + rest * near.real()};
}

/// Atoms of one kind. Along a row, each one's wave is multiplied by its `step`.
struct AtomBatch {
  static constexpr std::size_t most = 256;

  u32 kind = 0;
  std::vector<std::array<u32, 3>> fractions;
  std::array<float, most> step_real{}, step_imaginary{};

  void add_row(const WaveRow& row, std::complex<double>* densities) const {
    std::array<float, most> real, imaginary;
    const std::size_t count = fractions.size();
    for (std::size_t atom = 0; atom < count; ++atom) {
      const auto& [x, y, z] = fractions[atom];
      const std::complex<float> start = wave(row.first * x + row.k * y + row.h * z);
      real[atom] = start.real();
      imaginary[atom] = start.imag();
    }
    for (std::size_t l = 0; l < row.count; ++l) {
      float cosines = 0;
      float sines = 0;
#pragma omp simd reduction(+ : cosines, sines)
      for (std::size_t atom = 0; atom < count; ++atom) {
        const float cosine = real[atom];
        const float sine = imaginary[atom];
        cosines += cosine;
        sines += sine;
        real[atom] = cosine * step_real[atom] - sine * step_imaginary[atom];
        imaginary[atom] = cosine * step_imaginary[atom] + sine * step_real[atom];
      }
      densities[l] += std::complex<double>(cosines, sines);
    }
  }
};

std::vector<AtomBatch> batches_of(const Snapshot& frame, const Sample& sample) {
  std::vector<AtomBatch> batches;
  for (u32 kind = 0; kind < sample.kinds.size(); ++kind) {
    batches.push_back({kind});
    for (std::size_t index = 0; index < sample.atoms.size(); ++index) {
      if (sample.kind_of[index] != kind) continue;
      if (batches.back().fractions.size() == AtomBatch::most) batches.push_back({kind});
      AtomBatch& batch = batches.back();
      const Vec3 place = frame.cell.fractions(frame.positions[sample.atoms[index]]);
      const std::array fixed = {fixed_fraction(place.x), fixed_fraction(place.y),
                                fixed_fraction(place.z)};
      batch.step_real[batch.fractions.size()] = wave(fixed[0]).real();
      batch.step_imaginary[batch.fractions.size()] = wave(fixed[0]).imag();
      batch.fractions.push_back(fixed);
    }
  }
  return batches;
}

}  // namespace

WaveSums::WaveSums(std::size_t kinds, std::size_t shells)
    : vectors(shells), lengths(shells), products(kinds * kinds, vectors) {}

void WaveSums::add(const Snapshot& frame, const Sample& sample, int dimension, double shell_width) {
  const std::vector<WaveRow> rows =
      wave_rows(frame.cell, dimension, shell_width * static_cast<double>(vectors.size()));
  const std::vector<AtomBatch> batches = batches_of(frame, sample);
  const std::size_t kinds = sample.kinds.size();
#pragma omp parallel for ordered schedule(dynamic)
  for (const WaveRow& row : rows) {
    std::vector<std::complex<double>> densities(kinds * row.count);
    for (const AtomBatch& batch : batches) batch.add_row(row, &densities[batch.kind * row.count]);
#pragma omp ordered
    for (std::size_t l = 0; l < row.count; ++l) {
      const double q = norm(row.start + turn * static_cast<double>(l) * frame.cell.reciprocal()[0]);
      const auto shell = static_cast<std::size_t>(q / shell_width);
      if (shell >= vectors.size()) continue;
      ++vectors[shell];
      lengths[shell] += q;
      for (std::size_t pair = 0; pair < kinds * kinds; ++pair)
        products[pair][shell] += (densities[pair / kinds * row.count + l] *
                                  std::conj(densities[pair % kinds * row.count + l]))
                                     .real();
    }
  }
}

}  // namespace lockstep
