// An XTC frame holds positions as integers, in groups of up to nine consecutive atoms. One atom of
// a group is stored in full, and the others as small steps. Three integers are packed as the digits
// of one number in mixed radix. The steps share a radix, which is chosen from a fixed table and may
// move by one place of that table after each group.
#include "exports/xtc_compression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using Triple = std::array<i64, 3>;

// Three digits in the radix with the index n fill n bits. The table is nearly 2^(n/3), and its
// irregular entries are part of the format.
constexpr int least_step_bits = 9;
constexpr auto step_radices = std::to_array<i64>(
    {8,     10,    12,    16,    20,    25,     32,     40,     50,     64,     80,     101,
     128,   161,   203,   256,   322,   406,    512,    645,    812,    1024,   1290,   1625,
     2048,  2580,  3250,  4096,  5060,  6501,   8192,   10321,  13003,  16384,  20642,  26007,
     32768, 41285, 52015, 65536, 82570, 104031, 131072, 165140, 208063, 262144, 330280, 416127});
constexpr int most_step_bits = least_step_bits + std::ssize(step_radices) - 1;
constexpr std::size_t most_steps_in_group = 8;
constexpr std::size_t most_uncompressed = 9;
// The radix is chosen anew for so many atoms, since a protein and its water want different ones.
constexpr std::size_t atoms_per_choice = 512;

/// Bits fill each byte from its most significant end.
class BitStream {
 public:
  void add(u64 value, int bits) {
    pending_ = pending_ << bits | value;
    for (count_ += bits; count_ >= 8; count_ -= 8)
      bytes_ += static_cast<char>(pending_ >> (count_ - 8));
  }

  /// The number goes in bytes, of which the least significant is first.
  void add_mixed_radix(const Triple& digits, const Triple& radices, int bits) {
    u128 number = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) number = number * radices[axis] + digits[axis];
    for (; bits > 0; bits -= 8, number >>= 8)
      add(static_cast<u64>(number & 255), std::min(bits, 8));
  }

  std::string finish() {
    add(0, (8 - count_) % 8);
    return std::move(bytes_);
  }

 private:
  std::string bytes_;
  u64 pending_ = 0;
  int count_ = 0;
};

Triple difference(const Triple& a, const Triple& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

/// Returns more than `most_step_bits` if the step is too long for any radix.
int bits_for_step(const Triple& from, const Triple& to) {
  const auto [x, y, z] = difference(to, from);
  const i64 longest = std::max({std::abs(x), std::abs(y), std::abs(z)});
  return least_step_bits +
         static_cast<int>(std::ranges::upper_bound(step_radices, 2 * longest + 1) -
                          step_radices.begin());
}

class XtcEncoder {
 public:
  explicit XtcEncoder(std::vector<Triple> points)
      : points_(std::move(points)), low_(points_[0]), high_(points_[0]) {
    for (std::size_t atom = 0; atom < points_.size(); ++atom) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low_[axis] = std::min(low_[axis], points_[atom][axis]);
        high_[axis] = std::max(high_[axis], points_[atom][axis]);
      }
      const auto from = [&](std::size_t back) {
        return atom < back ? 0 : bits_for_step(points_[atom - back], points_[atom]);
      };
      step_bits_.push_back({from(1), from(2)});
    }
    u128 product = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sizes_[axis] = high_[axis] - low_[axis] + 1;
      product *= sizes_[axis];
    }
    for (; product > 0; product >>= 1) ++full_bits_;
  }

  void write(Xdr& frame) {
    for (const Triple& corner : {low_, high_}) {
      for (const i64 value : corner) frame.add_integer(value);
    }
    int bits = best_step_bits(0);
    frame.add_integer(bits);
    int wanted = bits;
    for (std::size_t first = 0, last_steps = 0, chosen_at = 0; first < points_.size();) {
      if (first >= chosen_at + atoms_per_choice) wanted = best_step_bits(chosen_at = first);
      const std::size_t steps = steps_after(first, bits);
      const int change = std::clamp(wanted - bits, -1, 1);
      add_in_full(points_[first + (steps > 0 ? 1 : 0)]);
      const bool differs = std::exchange(last_steps, steps) != steps || change != 0;
      stream_.add(differs ? 1 : 0, 1);
      if (differs) stream_.add(3 * steps + static_cast<u64>(change + 1), 5);
      add_steps(first, steps, bits);
      bits += change;
      first += steps + 1;
    }
    frame.add_bytes(stream_.finish());
  }

 private:
  /// Returns the number of further atoms that fit the group which begins with `first`.
  std::size_t steps_after(std::size_t first, int bits) const {
    std::size_t steps = 0;
    while (steps < most_steps_in_group && first + steps + 1 < points_.size() &&
           step_bits_[first + steps + 1][steps == 1 ? 1 : 0] <= bits)
      ++steps;
    return steps;
  }

  int best_step_bits(std::size_t begin) const {
    const std::size_t end = std::min(begin + atoms_per_choice, points_.size());
    std::pair<double, int> best = {HUGE_VAL, least_step_bits};
    for (int bits = least_step_bits; bits <= std::min(most_step_bits, full_bits_); ++bits) {
      std::size_t cost = 0;
      std::size_t first = begin;
      for (std::size_t last_steps = 0; first < end; first += last_steps + 1) {
        const std::size_t steps = steps_after(first, bits);
        cost += full_bits_ + steps * bits + (std::exchange(last_steps, steps) == steps ? 1 : 6);
      }
      best = std::min(best, {static_cast<double>(cost) / static_cast<double>(first - begin), bits});
    }
    return best.second;
  }

  /// A frame that is over 2^24 units wide has its three integers apart.
  void add_in_full(const Triple& point) {
    const Triple digits = difference(point, low_);
    if (std::ranges::max(sizes_) < 1 << 24)
      return stream_.add_mixed_radix(digits, sizes_, full_bits_);
    for (std::size_t axis = 0; axis < 3; ++axis)
      stream_.add(digits[axis], static_cast<int>(std::bit_width(static_cast<u64>(sizes_[axis]))));
  }

  /// The steps lead from the group's second atom to its first, and on to its third. In water, both
  /// are then along a bond.
  void add_steps(std::size_t first, std::size_t steps, int bits) {
    const i64 radix = step_radices[bits - least_step_bits];
    const auto nth = [&](std::size_t n) { return points_[first + (n < 2 ? 1 - n : n)]; };
    for (std::size_t step = 0; step < steps; ++step) {
      Triple digits = difference(nth(step + 1), nth(step));
      for (i64& digit : digits) digit += radix / 2;
      stream_.add_mixed_radix(digits, {radix, radix, radix}, bits);
    }
  }

  std::vector<Triple> points_;
  Triple low_, high_, sizes_{};
  int full_bits_ = 0;
  /// For each atom, these are the bits of a step from the atom before it, and from the one before
  /// that.
  std::vector<std::array<int, 2>> step_bits_;
  BitStream stream_;
};

}  // namespace

void add_xtc_positions(Xdr& frame, std::span<const Vec3> positions, double precision) {
  frame.add_integer(std::ssize(positions));
  if (positions.size() <= most_uncompressed) {
    for (const Vec3& position : positions) frame.add_vector(position);
    return;
  }
  frame.add_float(precision);
  std::vector<Triple> points(positions.size());
  for (std::size_t atom = 0; atom < points.size(); ++atom) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double value = positions[atom][axis];
      if (!(std::abs(value * precision) < 1e9))
        throw InputError(fmt::format(
            "the position {:g} nm does not fit an XTC file. Give fewer --decimals", value));
      points[atom][axis] = std::llround(value * precision);
    }
  }
  XtcEncoder(std::move(points)).write(frame);
}

}  // namespace lockstep
