#include "source/assembly.hpp"

#include <complex>
#include <numbers>

namespace lockstep {
namespace {

// Up to so many molecules are joined where they touch, which so many of their atoms show.
constexpr std::size_t most_touching = 32;
constexpr std::size_t contact_probes = 512;

/// Returns the mean of the fractions, as points on the unit circle.
std::complex<double> circular_mean(const std::vector<double>& fractions) {
  std::complex<double> sum;
  for (const double fraction : fractions) sum += std::polar(1.0, 2 * std::numbers::pi * fraction);
  return sum / static_cast<double>(fractions.size());
}

/// True if a slab of the box is empty, and the atoms are too many for that to be chance.
bool has_empty_slab(const std::vector<double>& fractions) {
  std::array<bool, 32> taken{};
  for (const double fraction : fractions) taken[fixed_fraction(fraction) >> 27] = true;
  return fractions.size() >= 20 * taken.size() && std::ranges::count(taken, false) > 0;
}

Vec3 middle_of(const Snapshot& frame, std::span<const u32> atoms) {
  Vec3 sum;
  for (const u32 atom : atoms) sum += frame.positions[atom];
  return sum / static_cast<double>(atoms.size());
}

/// In a tilted box, the shortest image may be a neighbour of the one that rounding gives.
Vec3 laps_to_shortest(const Cell& cell, Vec3 separation) {
  const Vec3 rounded = cell.nearest_laps(cell.reciprocal() * separation);
  const auto length = [&](Vec3 laps) { return norm(separation - laps * cell.box().vectors()); };
  Vec3 best = rounded;
  double least = length(best);
  for (const double a : {-1, 0, 1}) {
    for (const double b : {-1, 0, 1}) {
      for (const double c : {-1, 0, 1}) {
        const Vec3 laps = rounded + cell.nearest_laps({a, b, c});
        if (length(laps) >= least) continue;
        best = laps;
        least = length(laps);
      }
    }
  }
  return best;
}

}  // namespace

Assembly::Assembly(const Contents& contents, std::span<const u32> atoms, Snapshot example)
    : molecules_(contents) {
  for (const std::vector<u32>& part : molecules_.parts_of(atoms))
    members_.push_back(molecules_.of(part.front()));
  if (members_.size() <= most_touching) return;
  molecules_.make_whole(example);
  find_filled_axes(example);
}

std::vector<double> Assembly::fractions_along(const Snapshot& frame, std::size_t axis) const {
  std::vector<double> fractions;
  for (const u32 molecule : members_) {
    for (const u32 atom : molecules_.atoms(molecule))
      fractions.push_back(frame.cell.fractions(frame.positions[atom])[axis]);
  }
  return fractions;
}

// The circular mean of n molecules that are spread evenly has a length of about 1 / sqrt(n).
void Assembly::find_filled_axes(const Snapshot& frame) {
  const double chance = 0.1 + 2 / std::sqrt(static_cast<double>(members_.size()));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double> fractions = fractions_along(frame, axis);
    filled_[axis] = frame.cell.periodic()[axis] && std::abs(circular_mean(fractions)) < chance &&
                    !has_empty_slab(fractions);
  }
}

void Assembly::gather(Snapshot& frame) const {
  molecules_.make_whole(frame);
  if (members_.size() > most_touching) return join_around_mean(frame);
  if (members_.size() > 1) join_by_contact(frame);
}

// The centres of two long chains can be over half a box apart, so they would mislead. This is
// Prim's algorithm: the molecule that comes nearest to those already joined is the next.
void Assembly::join_by_contact(Snapshot& frame) const {
  struct Candidate {
    u32 molecule = 0;
    std::vector<u32> probes;
    double gap = HUGE_VAL;
    Vec3 laps;
  };
  std::vector<Candidate> waiting;
  for (const u32 molecule : members_) {
    const std::span<const u32> atoms = molecules_.atoms(molecule);
    const std::size_t count = std::min(atoms.size(), contact_probes / members_.size());
    Candidate& candidate = waiting.emplace_back(Candidate{molecule});
    for (std::size_t probe = 0; probe < count; ++probe)
      candidate.probes.push_back(atoms[probe * atoms.size() / count]);
  }
  const Cell& cell = frame.cell;
  while (!waiting.empty()) {
    const auto nearest = std::ranges::min_element(waiting, {}, &Candidate::gap);
    const Candidate joined = std::move(*nearest);
    waiting.erase(nearest);
    molecules_.move_back(frame, joined.molecule, joined.laps);
    for (Candidate& other : waiting) {
      for (const u32 here : joined.probes) {
        for (const u32 there : other.probes) {
          const Vec3 apart = frame.positions[there] - frame.positions[here];
          const double gap = norm(cell.nearest_image(apart));
          if (gap >= other.gap) continue;
          other.gap = gap;
          other.laps = cell.nearest_laps(cell.reciprocal() * apart);
        }
      }
    }
  }
}

void Assembly::join_around_mean(Snapshot& frame) const {
  const Vec3 mean = per_axis([&](std::size_t axis) {
    if (filled_[axis]) return 0.5;
    return std::arg(circular_mean(fractions_along(frame, axis))) / (2 * std::numbers::pi);
  });
  for (const u32 molecule : members_) {
    const Vec3 place = frame.cell.fractions(middle_of(frame, molecules_.atoms(molecule)));
    molecules_.move_back(frame, molecule, frame.cell.nearest_laps(place - mean));
  }
}

void Assembly::center(Snapshot& frame, Vec3 point) const {
  const Cell& cell = frame.cell;
  const Vec3 middle = cell.point_at({0.5, 0.5, 0.5});
  const Vec3 wanted = cell.reciprocal() * (middle - point);
  const Vec3 shift = per_axis([&](std::size_t axis) { return filled_[axis] ? 0 : wanted[axis]; }) *
                     cell.box().vectors();
  for (Vec3& position : frame.positions) position += shift;
  const bool compact = cell.box().tilted() && !fills_box();
  for (u32 molecule = 0; molecule < molecules_.size(); ++molecule) {
    if (!fills_box() && std::ranges::binary_search(members_, molecule)) continue;
    const Vec3 apart = middle_of(frame, molecules_.atoms(molecule)) - middle;
    molecules_.move_back(
        frame, molecule,
        compact ? laps_to_shortest(cell, apart) : cell.nearest_laps(cell.reciprocal() * apart));
  }
}

}  // namespace lockstep
