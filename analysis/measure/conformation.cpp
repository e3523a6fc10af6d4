#include "measure/conformation.hpp"

#include "cli/terminal.hpp"
#include "model/selection/residues.hpp"
#include "series/correlation.hpp"
#include "source/rigid_body.hpp"
#include "source/symbols.hpp"

namespace lockstep {

std::vector<u32> solute_or_chosen(const Trajectory& trajectory, const AtomChoice& choice,
                                  u64 frame) {
  const std::vector<AtomLabel>& labels = trajectory.contents().labels;
  const auto count = [&](bool (*is_kind)(std::string_view)) {
    return std::ranges::count_if(labels, is_kind, &AtomLabel::residue);
  };
  const auto polymer = count(is_amino_acid) + count(is_nucleotide);
  const auto solute = polymer > 0 ? polymer : std::ssize(labels) - count(is_water_residue);
  if (!choice.empty() || solute == 0 || solute == std::ssize(labels))
    return choose_atoms(trajectory, choice, frame);
  const char* usual = polymer > 0 ? "protein or nucleic" : "not water";
  say(stderr, "This measures '{}'. --select chooses other atoms.\n", usual);
  return select_atoms(trajectory, usual, frame, "--select");
}

FittedFrames::FittedFrames(const Trajectory& trajectory, const Settings& settings)
    : trajectory_(trajectory),
      frames_(choose_frames(trajectory.contents().timeline, settings.frames)),
      atoms_(solute_or_chosen(trajectory, settings.atoms, frames_.front())),
      fitted_(settings.no_fit ? std::vector<u32>()
              : settings.superposition.selection.empty()
                  ? atoms_
                  : select_atoms(trajectory, settings.superposition.selection, frames_.front(),
                                 "--fit")),
      weights_(weights_of(trajectory.contents(), fitted_, settings.superposition.mass_weighted)),
      assembly_(trajectory.contents(), united(atoms_, fitted_), trajectory.read(frames_.front())),
      reference_(reference_structure(trajectory, settings.superposition, frames_.front())) {
  if (!settings.no_fit) require_atoms_to_fit(fitted_);
  if (!assembly_.fills_box()) {
    assembly_.gather(reference_);
    return;
  }
  // Atoms that fill the box have no one piece, so each is followed from its image that is nearest
  // to the reference at the start.
  const Contents& contents = trajectory.contents();
  require_no_jumps(contents.timeline, frames_.front(), frames_.back(), contents.anyway);
  const Snapshot first = in_one_piece(frames_.front());
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    Vec3& position = reference_.positions[atom];
    position = first.positions[atom] + first.cell.nearest_image(position - first.positions[atom]);
  }
}

Snapshot FittedFrames::in_one_piece(u64 index) {
  Snapshot frame = assembly_.fills_box() ? unwrapper_.read(index) : trajectory_.read(index);
  if (assembly_.fills_box()) {
    frame.unwrap();
  } else {
    assembly_.gather(frame);
  }
  return frame;
}

Snapshot FittedFrames::read(u64 index) {
  Snapshot frame = in_one_piece(index);
  if (!fitted_.empty()) {
    Superposition(positions_of(frame, fitted_), positions_of(reference_, fitted_), weights_)
        .apply(frame);
  } else if (!assembly_.fills_box()) {
    // With no fit, a body that crosses a face must still not jump by a box vector.
    const std::vector<double> equal = weights_of(trajectory_.contents(), atoms_, false);
    const Vec3 apart = weighted_centre(positions_of(frame, atoms_), equal) -
                       weighted_centre(positions_of(reference_, atoms_), equal);
    const Vec3 shift = frame.cell.nearest_image(apart) - apart;
    for (Vec3& position : frame.positions) position += shift;
  }
  return frame;
}

void FittedFrames::fit_to_mean() {
  std::vector<Vec3> mean(reference_.positions.size());
  Progress progress("mean structure", frames_.size());
  for (const u64 index : frames_) {
    const Snapshot frame = read(index);
    for (std::size_t atom = 0; atom < mean.size(); ++atom)
      mean[atom] += frame.positions[atom] / static_cast<double>(frames_.size());
    progress.advance();
  }
  reference_.positions = std::move(mean);
}

Result time_series(const Contents& contents, const std::vector<u64>& frames,
                   const std::string& y_label) {
  Result result{frames, {{"step"}, {"time"}}};
  for (const u64 frame : frames) {
    result.table[0].numbers.push_back(static_cast<double>(contents.timeline.steps[frame]));
    result.table[1].numbers.push_back(contents.timeline.times[frame]);
  }
  result.figure.panels = {
      {.x_label = with_unit("time", Symbols(contents.units).time), .y_label = y_label}};
  return result;
}

void add_series(Result& result, const std::string& name, const std::vector<double>& values,
                const std::string& unit, const std::string& label) {
  result.figure.panels[0].curves.push_back(
      {label, result.column("time").numbers, values, {}, stroke_for(values.size())});
  result.table.push_back({name, values});
  result.findings.push_back({name, correlated_mean(values).mean, unit});
}

}  // namespace lockstep
