#include "source/placement.hpp"

#include <fmt/format.h>

#include "formats/text.hpp"
#include "lockstep/errors.hpp"
#include "source/atom_choice.hpp"
#include "source/input.hpp"
#include "source/rigid_body.hpp"

namespace lockstep {
namespace {

Snapshot structure_of_other_input(const Contents& own, const FitChoice& choice) {
  const std::unique_ptr<Trajectory> other = open_trajectory({.path = choice.reference});
  const Contents& contents = other->contents();
  Snapshot frame = other->read(
      choice.reference_frame.empty() ? 0 : numbered_frame(contents, choice.reference_frame));
  // A trajectory of a group may be compared with a structure of its whole system.
  std::vector<u32> atoms = atoms_of_species(contents, {});
  if (!own.places.empty() && contents.places.empty() && own.places.back() < atoms.size())
    atoms = own.places;
  bool same = atoms.size() == own.atoms() && contents.units.length == own.units.length;
  for (u32 atom = 0; same && atom < own.atoms(); ++atom)
    same = own.element_of(atom) == contents.element_of(atoms[atom]);
  if (!same) {
    throw InputError(fmt::format(
        "--reference must have the atoms of '{}', in their order and in its unit of length, and "
        "'{}' does not",
        own.name, contents.name));
  }
  keep_only(frame.positions, atoms);
  return frame;
}

}  // namespace

u64 numbered_frame(const Contents& contents, const std::string& text) {
  const auto count = static_cast<double>(contents.timeline.size());
  const double number = parse_number(text).value_or(NAN);
  if (!(number >= -count && number < count) || number != std::floor(number)) {
    throw InputError(
        fmt::format("--reference-frame takes a frame of '{}', from 0 to {:.0f}, and not '{}'",
                    contents.name, count - 1, text));
  }
  return static_cast<u64>(number < 0 ? number + count : number);
}

std::string FitChoice::options() const {
  std::string text;
  if (!selection.empty()) text += " --fit " + shell_word(selection);
  if (!reference.empty()) text += " --reference " + shell_word(reference);
  if (!reference_frame.empty()) text += " --reference-frame=" + reference_frame;
  return mass_weighted ? text + " --mass-weighted" : text;
}

Snapshot reference_structure(const Trajectory& trajectory, const FitChoice& choice, u64 first) {
  const Contents& contents = trajectory.contents();
  if (!choice.reference.empty()) return structure_of_other_input(contents, choice);
  return trajectory.read(
      choice.reference_frame.empty() ? first : numbered_frame(contents, choice.reference_frame));
}

void require_atoms_to_fit(std::span<const u32> atoms) {
  if (atoms.size() < 3)
    throw InputError(fmt::format(
        "a fit needs at least three atoms, and has {}. Name others with --fit", atoms.size()));
}

std::vector<u32> united(std::span<const u32> some, std::span<const u32> others) {
  std::vector<u32> all;
  std::ranges::set_union(some, others, std::back_inserter(all));
  return all;
}

Placement::Placement(const Trajectory& trajectory, std::vector<u32> centred, const FitChoice& fit,
                     u64 first)
    : fitted_(fit.selection.empty() ? std::vector<u32>()
                                    : select_atoms(trajectory, fit.selection, first, "--fit")),
      centred_(centred.empty() ? fitted_ : std::move(centred)),
      fit_weights_(weights_of(trajectory.contents(), fitted_, fit.mass_weighted)),
      masses_(weights_of(trajectory.contents(), centred_, true)),
      assembly_(trajectory.contents(), united(fitted_, centred_), trajectory.read(first)) {
  if (fitted_.empty()) return;
  require_atoms_to_fit(fitted_);
  if (assembly_.fills_box())
    refuse_unless(trajectory.contents().anyway,
                  "--fit: these atoms fill the box, so they have no orientation of their own");
  Snapshot reference = reference_structure(trajectory, fit, first);
  center(reference);
  targets_ = positions_of(reference, fitted_);
}

void Placement::center(Snapshot& frame) const {
  assembly_.gather(frame);
  assembly_.center(frame, weighted_centre(positions_of(frame, centred_), masses_));
}

void Placement::place(Snapshot& frame) const {
  center(frame);
  if (!fitted_.empty())
    Superposition(positions_of(frame, fitted_), targets_, fit_weights_).apply(frame);
}

}  // namespace lockstep
