// CHARMM's DCD as NAMD writes it, with a PDB file for the atoms' names.
#include <fmt/format.h>

#include <bit>
#include <limits>

#include "cli/output_mark.hpp"
#include "cli/terminal.hpp"
#include "exports/exports.hpp"
#include "exports/fixed_units.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr i64 largest = std::numeric_limits<i32>::max();
constexpr double akma_picoseconds = 0.04888821;

template <class Values>
std::string bytes_of(const Values& values) {
  return {reinterpret_cast<const char*>(std::data(values)), std::size(values) * sizeof(values[0])};
}

/// Fortran puts a record's length before and after it.
std::string record(const std::string& bytes) {
  const std::string length = bytes_of(std::array{static_cast<i32>(bytes.size())});
  return length + bytes + length;
}

/// A DCD has frame n at step first + n * interval, with steps of one length.
struct Clock {
  i64 first = 0;
  i64 interval = 1;
  double timestep = 1;
};

// A DCD's steps have 32 bits. If the run's steps do not fit, a "step" is the time between frames.
Clock clock_of(const Timeline& timeline) {
  const std::vector<i64>& steps = timeline.steps;
  const std::vector<double>& times = timeline.times;
  const i64 gaps = std::ssize(steps) - 1;
  const double spacing =
      gaps > 0 ? (times.back() - times.front()) / static_cast<double>(gaps) : times.front();
  if (!(spacing > 0)) return {};
  const auto at = [&](i64 frame) { return times[static_cast<std::size_t>(frame)]; };
  for (i64 frame = 1; frame < gaps; ++frame) {
    if (std::abs(at(frame) - at(0) - spacing * static_cast<double>(frame)) < 1e-3 * spacing)
      continue;
    warn("the frames are not evenly spaced in time, which a DCD cannot record, so it has no times");
    return {.timestep = 0};
  }
  if (steps.front() >= 0 && steps.back() <= largest) {
    const i64 interval = gaps > 0 ? (steps.back() - steps.front()) / gaps : steps.front();
    const double timestep = spacing / static_cast<double>(interval);
    if (interval > 0 &&
        std::abs(static_cast<double>(steps.front()) * timestep - times.front()) < 1e-3 * spacing)
      return {steps.front(), interval, timestep};
  }
  const double first = std::round(times.front() / spacing);
  return {first >= 0 && first < static_cast<double>(largest - gaps) ? static_cast<i64>(first) : 0,
          1, spacing};
}

std::string header_of(const Contents& contents, bool boxed) {
  const Clock clock = clock_of(contents.timeline);
  const auto frames = static_cast<i64>(contents.timeline.size());
  const double picosecond = FixedUnits(contents.units, "kcal/mol").picosecond;
  std::array<i32, 20> control = {static_cast<i32>(frames), static_cast<i32>(clock.first),
                                 static_cast<i32>(clock.interval),
                                 static_cast<i32>(clock.first + (frames - 1) * clock.interval)};
  control[9] =
      std::bit_cast<i32>(static_cast<float>(clock.timestep / picosecond / akma_picoseconds));
  control[10] = boxed ? 1 : 0;
  control[19] = 24;  // The version of CHARMM.
  const std::string title =
      fmt::format("{}{} units, steps {} to {}", marks::dcd, contents.units.name,
                  contents.timeline.steps.front(), contents.timeline.steps.back());
  return record("CORD" + bytes_of(control)) +
         record(bytes_of(std::array{1}) + fmt::format("{:<80.80}", title)) +
         record(bytes_of(std::array{contents.atoms()}));
}

}  // namespace

Written write_dcd(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  if (contents.atoms() > largest / 4) throw InputError("a DCD holds at most 2^29 atoms");
  CompanionStructure structure(path);
  const bool boxed = has_lattice(contents, excerpt.first_cell());
  StreamedFile file(path);
  file.append(header_of(contents, boxed));
  excerpt.each_frame(0, [&](Snapshot& frame) {
    align(frame, any_tilt, !excerpt.unwrapped());
    structure.take_first(contents, frame);
    const auto [a, b, c, alpha, beta, gamma] = cell_parameters(frame.cell.box());
    if (boxed) file.append(record(bytes_of(std::array{a, gamma, b, beta, alpha, c})));
    std::vector<float> values(contents.atoms());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t atom = 0; atom < values.size(); ++atom)
        values[atom] = static_cast<float>(frame.positions[atom][axis]);
      file.append(record(bytes_of(values)));
    }
  });
  file.publish();
  return {path, structure.write()};
}

}  // namespace lockstep
