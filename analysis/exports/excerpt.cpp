#include "exports/excerpt.hpp"

#include <algorithm>

#include "cli/terminal.hpp"
#include "source/atom_choice.hpp"
#include "source/unwrapper.hpp"

namespace lockstep {
namespace {

Mat3 standard_vectors(const Cell& cell, double most_tilt) {
  auto [a, b, c] = cell.box().vectors();
  if (determinant({a, b, c}) < 0) c = -1.0 * c;
  const auto straighten = [&](Vec3& vector, Vec3 edge, Vec3 direction, std::size_t axis) {
    const double tilt = dot(vector, direction) / dot(edge, direction);
    if (cell.periodic()[axis] && std::abs(tilt) > most_tilt)
      vector = vector - std::round(tilt) * edge;
  };
  straighten(c, b, cross(cross(a, b), a), 1);
  straighten(c, a, a, 0);
  straighten(b, a, a, 0);
  return {a, b, c};
}

}  // namespace

Excerpt::Excerpt(const Trajectory& trajectory, std::vector<u64> frames, std::vector<u32> atoms,
                 ExportChoice choice)
    : trajectory_(trajectory),
      frames_(std::move(frames)),
      atoms_(std::move(atoms)),
      choice_(std::move(choice)),
      contents_(trajectory.contents()) {
  if (!contents_.lost_topology.empty()) {
    refuse_unless(contents_.anyway,
                  fmt::format("the export would lack names, charges and bonds, which a checkpoint "
                              "takes from the files that its run began with. {}",
                              contents_.lost_topology));
  }
  if (choice_.unwrap)
    require_no_jumps(contents_.timeline, frames_.front(), frames_.back(), contents_.anyway);
  if (!choice_.center.empty() || !choice_.fit.selection.empty()) {
    placement_.emplace(trajectory,
                       choice_.center.empty()
                           ? std::vector<u32>()
                           : select_atoms(trajectory, choice_.center, frames_.front(), "--center"),
                       choice_.fit, frames_.front());
  }
  if (!contents_.bonds.empty()) molecules_ = molecules_of(contents_);
  contents_.ids.clear();
  for (const u32 atom : atoms_) contents_.ids.push_back(trajectory.contents().number_of(atom));
  keep_only(molecules_, atoms_);
  keep_only(contents_.charges, atoms_);
  keep_only(contents_.species_of, atoms_);
  keep_only(contents_.masses, atoms_);
  keep_only(contents_.labels, atoms_);
  keep_only(contents_.timeline.steps, frames_);
  keep_only(contents_.timeline.times, frames_);
  keep_only(contents_.timeline.stage_of, frames_);
  std::erase_if(contents_.bonds, [&](const Bond& bond) {
    return !std::ranges::binary_search(atoms_, bond[0]) ||
           !std::ranges::binary_search(atoms_, bond[1]);
  });
  for (Bond& bond : contents_.bonds) {
    for (u32& atom : bond)
      atom = static_cast<u32>(std::ranges::lower_bound(atoms_, atom) - atoms_.begin());
  }
}

unsigned Excerpt::in_all_frames(Field field, std::string_view name) const {
  const auto count =
      std::ranges::count_if(frames_, [&](u64 frame) { return trajectory_.has(field, frame); });
  if (count == std::ssize(frames_)) return field;
  if (count > 0)
    warn(fmt::format("the {} are left out, since this format needs them in every frame", name));
  return 0;
}

void Excerpt::each_frame(unsigned fields, const std::function<void(Snapshot&)>& visit) const {
  Unwrapper unwrapper(trajectory_);
  if (choice_.unwrap) unwrapper.read(0);
  std::optional<Molecules> whole;
  if (choice_.whole && !placement_) whole.emplace(trajectory_.contents());
  Progress progress("export", frames_.size());
  for (const u64 index : frames_) {
    Snapshot frame =
        choice_.unwrap ? unwrapper.read(index, fields) : trajectory_.read(index, fields);
    if (choice_.unwrap) frame.unwrap();
    if (placement_) placement_->place(frame);
    if (whole) whole->make_whole(frame);
    keep_only(frame.positions, atoms_);
    keep_only(frame.images, atoms_);
    keep_only(frame.velocities, atoms_);
    keep_only(frame.forces, atoms_);
    keep_only(frame.energies, atoms_);
    keep_only(frame.stresses, atoms_);
    if (choice_.derive) frame.derived = choice_.derive(index);
    for (DerivedField& field : frame.derived) keep_only(field.values, atoms_);
    visit(frame);
    progress.advance();
  }
}

void align(Snapshot& frame, double most_tilt, bool wrap) {
  const Mat3 vectors = standard_vectors(frame.cell, most_tilt);
  // The corner stays where it is, unless an open c is reversed, which must still hold the atoms.
  const bool reversed = !frame.cell.periodic()[2] && determinant(frame.cell.box().vectors()) < 0;
  const Vec3 corner =
      vectors == frame.cell.box().vectors()
          ? -1.0 * frame.cell.fractions({})
          : reciprocal_of(vectors) * frame.cell.point_at({0, 0, reversed ? 1.0 : 0.0});
  const Cell cell(Box(vectors), frame.cell.periodic(), corner);
  const Box& box = cell.box();
  for (std::size_t atom = 0;
       wrap && box.vectors() != frame.cell.box().vectors() && atom < frame.positions.size();
       ++atom) {
    const Vec3 position = frame.images.empty() ? frame.positions[atom] : frame.unwrapped(atom);
    const Vec3 laps = cell.laps(position);
    frame.positions[atom] = position - laps * box.vectors();
    if (!frame.images.empty()) frame.images[atom] = image_of(laps);
  }
  for (std::vector<Vec3>* field : {&frame.positions, &frame.velocities, &frame.forces}) {
    for (Vec3& vector : *field) vector = box.to_engine(vector);
  }
  frame.cell = Cell(Box(box.aligned()), cell.periodic(), corner);
}

bool has_lattice(const Contents& contents, const Cell& cell) {
  return contents.has_box && cell.periodic() != Periodic{};
}

std::array<double, 6> cell_parameters(const Box& box) {
  const auto& [a, b, c] = box.vectors();
  const auto cosine = [](Vec3 u, Vec3 v) { return dot(u, v) / norm(u) / norm(v); };
  return {norm(a), norm(b), norm(c), cosine(b, c), cosine(a, c), cosine(a, b)};
}

}  // namespace lockstep
