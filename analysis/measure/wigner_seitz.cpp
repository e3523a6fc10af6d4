#include "measure/wigner_seitz.hpp"

#include <fmt/format.h>

#include "lockstep/errors.hpp"
#include "source/box_motion.hpp"
#include "source/input.hpp"

namespace lockstep {
namespace {

// A liquid has about a tenth of its atoms close to a site, and a crystal that is about to melt has
// over half.
constexpr double least_quality = 0.3;

/// Returns the reference's vectors along periodic axes, with its tilts flipped to those nearest the
/// frame's. Along an open axis a box is only padding, so there it returns the frame's own vector.
Mat3 matching_vectors(const Box& reference, const Cell& own) {
  Mat3 vectors = reference.vectors();
  Mat3 aligned = reference.aligned();
  const Mat3& wanted = own.box().aligned();
  for (const auto& [leaning, along] : {std::pair(1U, 0U), std::pair(2U, 1U), std::pair(2U, 0U)}) {
    if (!own.periodic()[along] || !own.periodic()[leaning]) continue;
    const double flips = std::round(wanted[leaning][along] / wanted[along][along] -
                                    aligned[leaning][along] / aligned[along][along]);
    vectors[leaning] += flips * vectors[along];
    aligned[leaning] += flips * aligned[along];
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!own.periodic()[axis]) vectors[axis] = own.box().vectors()[axis];
  }
  return vectors;
}

/// Returns the linear map that does to the unit vectors what this function does.
template <class Function>
AffineMap linear_map(Function function) {
  AffineMap map;
  for (Vec3& row : map.rows) row = function(row);
  return map;
}

/// Returns the mean of the points along the cell's open axes alone.
Vec3 open_centre(const Cell& cell, std::span<const Vec3> points) {
  Vec3 mean;
  for (const Vec3& point : points) mean += point / static_cast<double>(points.size());
  const Vec3 fractions = cell.reciprocal() * mean;
  return per_axis([&](std::size_t axis) { return cell.periodic()[axis] ? 0 : fractions[axis]; }) *
         cell.box().vectors();
}

}  // namespace

void require_use_of_reference(const FitChoice& choice, bool finds_defects) {
  if (choice.has_reference() && choice.selection.empty() && !finds_defects)
    throw InputError(fmt::format("{} requires --fit, or the property defects or occupancy",
                                 choice.reference.empty() ? "--reference-frame" : "--reference"));
}

WignerSeitz::WignerSeitz(const Trajectory& trajectory, const FitChoice& reference,
                         const AtomChoice& sites)
    : trajectory_(trajectory) {
  const Contents& contents = trajectory.contents();
  require_all_atoms(contents, "a search for defects");
  if (!reference.reference.empty()) {
    take_other_input(reference, sites);
    return;
  }
  if (contents.timeline.size() == 1 && contents.timeline.steps[0] > 0)
    throw InputError(fmt::format(
        "'{}' has one frame, so there is no earlier one to take the sites from. Name the perfect "
        "crystal, such as the run's deck, with --reference",
        contents.name));
  if (!reference.reference_frame.empty())
    anchor_ = numbered_frame(contents, reference.reference_frame);
  take_sites(trajectory, anchor_, trajectory.cell(anchor_), sites);
  origins_ = lattice_->sites();
}

void WignerSeitz::take_sites(const Trajectory& source, u64 frame, const Cell& cell,
                             const AtomChoice& choice) {
  lattice_.emplace(cell, source.read(frame).positions);
  chosen_sites_ = choose_atoms(source, choice, frame);
  species_ = source.contents().species;
  species_of_site_ = source.contents().species_of;
  const std::vector<std::string>& own = trajectory_.contents().species;
  for (const std::string& name : species_)
    own_species_.push_back(static_cast<u32>(std::ranges::find(own, name) - own.begin()));
  if (species_.size() == 1 || std::ranges::count(own_species_, own.size()) > 0)
    own_species_.clear();
}

void WignerSeitz::take_other_input(const FitChoice& reference, const AtomChoice& choice) {
  const std::unique_ptr<Trajectory> other = open_trajectory({.path = reference.reference});
  require_all_atoms(other->contents(), "a search for defects");
  const u64 frame = reference.reference_frame.empty()
                        ? 0
                        : numbered_frame(other->contents(), reference.reference_frame);
  const Snapshot first = trajectory_.read(0);
  const Cell given = other->cell(frame);
  const Cell cell(Box(matching_vectors(given.box(), first.cell)), first.cell.periodic());
  take_sites(*other, frame, cell, choice);

  const AffineMap scaled = linear_map(
      [&](Vec3 vector) { return (first.cell.reciprocal() * vector) * cell.box().vectors(); });
  const std::vector<Vec3>& sites = lattice_->sites();
  origins_.resize(first.positions.size());
  std::ranges::transform(first.positions, origins_.begin(), scaled);
  const AffineMap centred = scaled.shifted(open_centre(cell, sites) - open_centre(cell, origins_));
  std::vector<AffineMap> guesses = {
      scaled, scaled.shifted(given.point_at({}) - scaled(first.cell.point_at({}))), centred};
  const auto add = [&](const std::vector<AffineMap>& more) {
    guesses.insert(guesses.end(), more.begin(), more.end());
  };
  // As many atoms as sites are likely to be the same atoms.
  if (sites.size() == origins_.size()) {
    add(lattice_->maps_to(sites, first.positions, scaled));
    std::rotate(guesses.begin(), guesses.end() - 2, guesses.end());
  }
  add(lattice_->maps_near(first.positions, centred));
  anchor_map_ = lattice_->best_fit(first.positions, guesses).map;
  std::ranges::transform(first.positions, origins_.begin(), anchor_map_);
}

PointDefects WignerSeitz::defects_of(u64 index, const Snapshot& frame) const {
  const Contents& contents = trajectory_.contents();
  const BoxMotion motion(trajectory_, std::min(anchor_, index), std::max(anchor_, index));
  const AffineMap onward = linear_map([&](Vec3 vector) { return motion.carried(vector); });
  const AffineMap start =
      linear_map([&](Vec3 vector) {
        return (index < anchor_ ? onward(vector) : onward.inverse(vector)) * anchor_map_.rows;
      }).shifted(anchor_map_.shift);
  std::vector<AffineMap> guesses = lattice_->maps_to(origins_, frame.positions, start);
  guesses.push_back(start);
  const SiteLattice::Fit fit = lattice_->best_fit(frame.positions, guesses);
  if (fit.quality < least_quality && !warned_) {
    refuse_unless(
        contents.anyway,
        fmt::format(
            "at step {}, only {:.0f}% of the atoms are close to a site of the reference. The "
            "crystal has melted, slipped or turned, or the reference is another crystal",
            frame.step, 100 * fit.quality));
    warned_ = true;
  }

  const u32 atoms = contents.atoms();
  std::vector<u32> site_of(atoms);
  std::vector<double> squares(atoms);
#pragma omp parallel for schedule(dynamic, 256)
  for (u32 atom = 0; atom < atoms; ++atom) {
    const NearestAtoms::Neighbor site = lattice_->nearest_site(fit.map(frame.positions[atom]));
    site_of[atom] = site.atom;
    squares[atom] = site.square;
  }
  std::vector<u32> counts(species_of_site_.size());
  std::vector<u32> holders(counts.size());
  for (u32 atom = 0; atom < atoms; ++atom) {
    const u32 site = site_of[atom];
    if (counts[site]++ == 0 || squares[atom] < squares[holders[site]]) holders[site] = atom;
  }

  PointDefects defects;
  for (u32 atom = 0; atom < atoms; ++atom) {
    const u32 site = site_of[atom];
    const bool foreign =
        !own_species_.empty() && own_species_[species_of_site_[site]] != contents.species_of[atom];
    defects.of_atom.push_back(holders[site] != atom ? Defect::interstitial
                              : foreign             ? Defect::antisite
                                                    : Defect::lattice);
    defects.occupancy.push_back(counts[site]);
  }
  for (const u32 site : chosen_sites_) {
    if (counts[site] == 0)
      defects.vacancies.push_back({frame.cell.wrapped(fit.map.inverse(lattice_->sites()[site])),
                                   species_[species_of_site_[site]]});
  }
  return defects;
}

}  // namespace lockstep
