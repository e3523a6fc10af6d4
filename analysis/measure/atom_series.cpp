#include "measure/atom_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/terminal.hpp"
#include "series/correlation.hpp"
#include "source/box_motion.hpp"
#include "source/unwrapper.hpp"

namespace lockstep {
namespace {

constexpr std::size_t groups_per_kind = 16;
constexpr std::size_t atoms_per_task = 64;

/// Calls visit(index of the frame, a vector for each of the atoms). The atoms must be in ascending
/// order.
template <class Visit>
void read_series(const Trajectory& trajectory, std::span<const u64> frames,
                 std::span<const u32> atoms, AtomSeries series, Progress& progress, Visit visit) {
  const AtomRange range = {atoms.front(), atoms.back() - atoms.front() + 1};
  Unwrapper unwrapper(trajectory, range);
  std::vector<Vec3> vectors(atoms.size());
  std::vector<Vec3> places(atoms.size());
  for (std::size_t time = 0; time < frames.size(); ++time) {
    const bool moving = series == AtomSeries::velocities;
    const Snapshot frame = moving ? trajectory.read(frames[time], velocities_field, range)
                                  : unwrapper.read(frames[time]);
    const BoxMotion box(trajectory, frames[time > 0 ? time - 1 : 0], frames[time]);
    for (std::size_t index = 0; index < atoms.size(); ++index) {
      const u32 atom = atoms[index] - range.first;
      if (moving) {
        vectors[index] = frame.velocities[atom];
        continue;
      }
      // Each move is measured in the box of its time. Whole box vectors, which would carry a
      // barostat's noise, do not enter.
      const Vec3 before = std::exchange(places[index], frame.unwrapped(atom));
      if (time > 0) vectors[index] += places[index] - box.carried(before);
    }
    visit(time, vectors);
    progress.advance();
  }
}

/// The series of the centre of mass of all atoms.
class CentreOfMass {
 public:
  CentreOfMass(const Contents& contents, std::size_t length)
      : contents_(contents), series_(length) {
    for (u32 atom = 0; atom < contents.atoms(); ++atom) mass_ += contents.mass(atom);
  }

  void add(std::size_t time, std::span<const u32> atoms, const std::vector<Vec3>& vectors) {
    for (std::size_t index = 0; index < atoms.size(); ++index)
      series_[time] += contents_.mass(atoms[index]) / mass_ * vectors[index];
  }
  const std::vector<Vec3>& series() const { return series_; }

 private:
  const Contents& contents_;
  std::vector<Vec3> series_;
  double mass_ = 0;
};

std::vector<double> take(Correlator& correlator, AtomSeries series) {
  return series == AtomSeries::velocities ? correlator.take_products()
                                          : correlator.take_square_changes();
}

/// Both correlations are quadratic. A change of the frame of reference therefore alters only that
/// part of a group's correlation which comes from the mean of its atoms.
std::vector<double> change_of_frame(const std::vector<Vec3>& mean, const std::vector<Vec3>& frame,
                                    std::size_t axis, AtomSeries series, std::size_t stride) {
  Correlator correlator(mean.size(), stride);
  const auto correlate = [&](double part_of_frame) {
    std::vector<double> values(mean.size());
    for (std::size_t time = 0; time < mean.size(); ++time)
      values[time] = mean[time][axis] - part_of_frame * frame[time][axis];
    correlator.add(values);
    return take(correlator, series);
  };
  std::vector<double> change = correlate(1);
  std::ranges::transform(change, correlate(0), change.begin(), std::minus());
  return change;
}

/// Gives the group of each of the sample's atoms.
std::vector<std::size_t> form_groups(const Selection& sample, std::vector<AtomGroup>& groups) {
  std::vector<std::size_t> group_of(sample.atoms.size());
  for (u32 kind = 0; kind < sample.kinds.size(); ++kind) {
    std::vector<std::size_t> members;
    for (std::size_t index = 0; index < group_of.size(); ++index) {
      if (sample.kind_of[index] == kind) members.push_back(index);
    }
    for (const std::span<const std::size_t> block : blocks_of(members, groups_per_kind)) {
      for (const std::size_t index : block) group_of[index] = groups.size();
      groups.push_back({kind, static_cast<double>(block.size())});
      groups.back().by_axis.fill(std::vector<double>(sample.frames.size()));
    }
  }
  return group_of;
}

/// `stored` is indexed by atom, axis and time. The order of the sums does not depend on the
/// threads.
void correlate_stored(const std::vector<double>& stored, std::span<const std::size_t> group_of,
                      AtomSeries series, std::size_t stride, std::vector<AtomGroup>& groups) {
  const std::size_t length = stored.size() / group_of.size() / 3;
  std::vector<std::vector<std::size_t>> members(groups.size());
  for (std::size_t atom = 0; atom < group_of.size(); ++atom)
    members[group_of[atom]].push_back(atom);
  std::vector<std::span<const std::size_t>> tasks;
  for (const std::vector<std::size_t>& atoms : members) {
    for (const auto block : blocks_of(atoms, divide_up(atoms.size(), atoms_per_task)))
      tasks.push_back(block);
  }
#pragma omp parallel
  {
    Correlator correlator(length, stride);
#pragma omp for ordered schedule(dynamic)
    for (std::size_t job = 0; job < 3 * tasks.size(); ++job) {
      const std::size_t axis = job % 3;
      for (const std::size_t atom : tasks[job / 3])
        correlator.add(std::span(stored).subspan((3 * atom + axis) * length, length));
      const std::vector<double> sums = take(correlator, series);
      AtomGroup& group = groups[group_of[tasks[job / 3].front()]];
#pragma omp ordered
      for (std::size_t lag = 0; lag < length; ++lag)
        group.by_axis[axis][lag] += sums[lag] / group.atoms;
    }
  }
}

}  // namespace

std::vector<double> AtomGroup::total() const {
  std::vector<double> sum(by_axis[0].size());
  for (const std::vector<double>& part : by_axis)
    std::ranges::transform(sum, part, sum.begin(), std::plus());
  return sum;
}

void AtomGroup::keep_lags(std::size_t lags) {
  for (std::vector<double>& part : by_axis) part.resize(lags);
  relative.resize(lags);
  diffusive.resize(lags);
}

std::vector<AtomGroup> correlate_atoms(const Trajectory& trajectory, const Motion& sample,
                                       const Settings& settings, AtomSeries series,
                                       std::size_t stride) {
  const Contents& contents = trajectory.contents();
  const std::size_t length = sample.frames.size();
  std::vector<AtomGroup> groups;
  const std::vector<std::size_t> all_groups = form_groups(sample, groups);
  const double bytes = sample.size() * static_cast<double>(length * sizeof(Vec3));
  const auto passes = blocks_of(
      sample.atoms, static_cast<std::size_t>(std::ceil(bytes / 1e6 / settings.megabytes)));
  std::vector<u32> others;
  if (!sample.in_box_frame)
    std::ranges::set_difference(atoms_of_species(contents, {}), sample.atoms,
                                std::back_inserter(others));

  CentreOfMass centre(contents, length);
  std::vector means(groups.size(), std::vector<Vec3>(length));
  Progress progress(series == AtomSeries::velocities ? "vacf" : "msd",
                    (passes.size() + (others.empty() ? 0 : 1)) * length + 1);
  if (!others.empty()) {
    read_series(trajectory, sample.frames, others, series, progress,
                [&](std::size_t time, const std::vector<Vec3>& vectors) {
                  centre.add(time, others, vectors);
                });
  }
  for (const std::span<const u32> atoms : passes) {
    const auto group_of =
        std::span(all_groups)
            .subspan(static_cast<std::size_t>(atoms.data() - sample.atoms.data()), atoms.size());
    std::vector<double> stored(3 * atoms.size() * length);
    read_series(trajectory, sample.frames, atoms, series, progress,
                [&](std::size_t time, const std::vector<Vec3>& vectors) {
                  centre.add(time, atoms, vectors);
                  for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
                    means[group_of[atom]][time] += vectors[atom] / groups[group_of[atom]].atoms;
                    for (std::size_t axis = 0; axis < 3; ++axis)
                      stored[(3 * atom + axis) * length + time] = vectors[atom][axis];
                  }
                });
    correlate_stored(stored, group_of, series, stride, groups);
  }
  for (std::size_t index = 0; index < groups.size(); ++index) {
    AtomGroup& group = groups[index];
    group.relative = group.diffusive = std::vector<double>(length);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::vector<double> change =
          sample.in_box_frame
              ? std::vector<double>(length)
              : change_of_frame(means[index], centre.series(), axis, series, stride);
      for (std::size_t lag = 0; lag < length; ++lag) {
        const double part = group.by_axis[axis][lag] + change[lag];
        group.relative[lag] += part;
        if ((sample.free_axes >> axis & 1) != 0) group.diffusive[lag] += part;
      }
    }
  }
  return groups;
}

std::size_t lag_count(const Settings& settings, double spacing, std::size_t usual,
                      std::size_t most) {
  const double wanted =
      settings.max_lag ? *settings.max_lag / spacing + 1.5 : static_cast<double>(usual);
  if (settings.max_lag && wanted >= static_cast<double>(most + 1))
    warn(fmt::format("the record allows lags only up to {:g}",
                     spacing * static_cast<double>(most - 1)));
  return static_cast<std::size_t>(std::clamp(wanted, 2.0, static_cast<double>(most)));
}

// At this limit, the trapezoid rule is 4% off for an exponential.
std::optional<std::string> too_coarse(std::span<const double> correlation) {
  if (correlation[1] >= 0.5 * correlation[0]) return std::nullopt;
  return fmt::format(
      "the correlation falls to {:.2f} of its start from one sample to the next, "
      "which is too coarse to integrate",
      std::max(correlation[1] / correlation[0], 0.0));
}

std::vector<Subset> subsets_of(const std::vector<AtomGroup>& groups, const Selection& sample) {
  std::vector<Subset> subsets(1);
  for (std::size_t kind = 0; sample.mixed() && kind < sample.kinds.size(); ++kind)
    subsets.push_back({sample.kinds[kind]});
  for (const AtomGroup& group : groups) {
    subsets.front().groups.push_back(&group);
    if (sample.mixed()) subsets[group.kind + 1].groups.push_back(&group);
  }
  return subsets;
}

}  // namespace lockstep
