// ZBL: u = A phi(r / a) / r, plus a polynomial that takes u and two of its derivatives to zero at
// the cutoff. A pair's values are A, 1 / a and the start of that switch.
#include "forces/pair/styles/zbl.hpp"

#include <fmt/format.h>

#include "core/portable_math.hpp"
#include "forces/many_body.hpp"
#include "forces/pair/pair_potential.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

constexpr double screening_length = 0.4685;

/// The energy before the switch, and its first two derivatives.
std::array<double, 3> unswitched_zbl(const PairParameters& pair, double r) {
  std::array<double, 3> u{};
  for (std::size_t n = 0; n < universal_screening.size(); n += 2) {
    const double decay = universal_screening[n + 1] * pair.values[1], rate = decay + 1 / r;
    const double term = pair.values[0] * universal_screening[n] * portable::exp(-decay * r) / r;
    u = {u[0] + term, u[1] - rate * term, u[2] + (rate * rate + 1 / (r * r)) * term};
  }
  return u;
}

/// The switch adds c0 + c1 t^3 + c2 t^4.
std::array<double, 3> zbl_switch(const PairParameters& pair) {
  const auto [u, slope, curvature] = unswitched_zbl(pair, pair.cutoff);
  const double w = pair.cutoff - pair.values[2];
  return {w * slope / 2 - w * w * curvature / 12 - u, (w * curvature - 3 * slope) / (3 * w * w),
          (2 * slope - w * curvature) / (4 * w * w * w)};
}

PairCurve zbl_curve(const PairPotential& /*entry*/, const PairParameters& pair, double /*reach*/) {
  return [pair, c = zbl_switch(pair)](double r) -> PairValue {
    const std::array<double, 3> u = unswitched_zbl(pair, r);
    const double t = std::max(r - pair.values[2], 0.0);
    return {u[0] + c[0] + (c[1] + c[2] * t) * t * t * t, -u[1] - (3 * c[1] + 4 * c[2] * t) * t * t};
  };
}

reference::Curve zbl_reference(const PairParameters& pair, double r) {
  reference::Tape tape;
  const reference::Variable distance = tape.input(r);
  const reference::Variable u = reference::zbl_energy(pair, distance);
  return {u.value, tape.slopes_of(u)[distance.place]};
}

std::vector<Key> zbl_keys() {
  return {cutoff_key(),
          {"switch_from", rules::length(), "Where the switch to zero begins", required},
          {"elements", rules::dictionary(rules::text()),
           "A species is the element of its name, unless this says otherwise: `{grip: Ni}`, or "
           "`{Ni: none}` to leave one out"}};
}

const PairStyle zbl_style = {.type = "zbl",
                             .kernel = kernel::POTENTIAL_ZBL,
                             .ends_at_zero = true,
                             .keys = zbl_keys,
                             .curve = zbl_curve,
                             .coefficients = zbl_coefficients,
                             .reference = zbl_reference};

class ZblEntryReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    const double unit = electronvolt_in(source.units, node);
    const double cutoff = node["cutoff"].number, from = node["switch_from"].number;
    if (from > 0.999 * cutoff)
      throw LocatedError(node["switch_from"].where,
                         fmt::format("switch_from must be less than the cutoff, {:g}", cutoff));
    const ElementMap numbers = atomic_numbers_of(node, source.system.species);
    std::vector<PairParameters> pairs;
    for (const std::optional<u32>& a : numbers) {
      for (const std::optional<u32>& b : numbers)
        pairs.push_back(a && b ? zbl_pair(*a, *b, unit, from, cutoff) : PairParameters{});
    }
    auto entry = std::make_shared<PairPotential>(zbl_style, numbers.size());
    entry->pairs = PairMatrix(std::move(pairs));
    return {{{.potential = entry}, pairs_among(numbers)}};
  }
};

}  // namespace

double screening_sum(long first, long second) {
  return portable::pow(static_cast<double>(first), 0.23) +
         portable::pow(static_cast<double>(second), 0.23);
}

PairParameters zbl_pair(long first, long second, double electronvolt, double switch_from,
                        double cutoff) {
  return {.values = {electronvolt * zbl_coulomb_constant * static_cast<double>(first * second),
                     screening_sum(first, second) / screening_length, switch_from},
          .cutoff = cutoff};
}

PairNumbers zbl_coefficients(const PairParameters& pair, double quantum) {
  const std::array<double, 3> c = zbl_switch(pair);
  return {pair.values[0] / quantum, pair.values[1], pair.values[2],
          c[0] / quantum,           c[1] / quantum, c[2] / quantum};
}

// The derivatives at the cutoff are differences, so that they owe nothing to those above.
reference::Variable reference::zbl_energy(const PairParameters& pair, const Variable& r) {
  const auto bare = [&pair](const Variable& x) {
    Variable phi;
    for (std::size_t n = 0; n < universal_screening.size(); n += 2)
      phi += universal_screening[n] * exp(-universal_screening[n + 1] * pair.values[1] * x);
    return pair.values[0] * phi / x;
  };
  const auto slope_at = [&bare](double x) {
    Tape tape;
    const Variable input = tape.input(x);
    return tape.slopes_of(bare(input))[input.place];
  };
  const double end = pair.cutoff, w = end - pair.values[2], step = 1e-5 * end;
  const double u1 = slope_at(end), u2 = (slope_at(end + step) - slope_at(end - step)) / (2 * step);
  const Variable t = r.value > pair.values[2] ? (r - pair.values[2]) / w : 0;
  return bare(r) - bare(end) + w * u1 / 2 - w * w * u2 / 12 +
         w * (w * u2 - 3 * u1) / 3 * pow(t, 3) + w * (2 * u1 - w * u2) / 4 * pow(t, 4);
}

ForceType zbl_type() { return {entry_rule("zbl", zbl_keys()), open_as<ZblEntryReader>}; }

}  // namespace lockstep
