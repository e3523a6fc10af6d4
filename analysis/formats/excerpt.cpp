#include "formats/excerpt.hpp"

#include <algorithm>

#include "cli/terminal.hpp"
#include "source/unwrapper.hpp"

namespace lockstep {
namespace {

template <class Value, class Index>
void keep(std::vector<Value>& values, const std::vector<Index>& rising) {
  if (values.empty()) return;
  for (std::size_t index = 0; index < rising.size(); ++index) values[index] = values[rising[index]];
  values.resize(rising.size());
}

Mat3 standard_vectors(const Cell& cell, bool least_tilt) {
  auto [a, b, c] = cell.box().vectors();
  if (determinant({a, b, c}) < 0) c = -1.0 * c;
  // A tilt of just half an edge stays.
  const auto straighten = [&](Vec3& vector, Vec3 edge, Vec3 direction, std::size_t axis) {
    const double tilt = dot(vector, direction) / dot(edge, direction);
    if (least_tilt && cell.periodic()[axis] && std::abs(tilt) > 0.5 + 1e-9)
      vector = vector - std::round(tilt) * edge;
  };
  straighten(c, b, cross(cross(a, b), a), 1);
  straighten(c, a, a, 0);
  straighten(b, a, a, 0);
  return {a, b, c};
}

}  // namespace

Excerpt::Excerpt(const Trajectory& trajectory, std::vector<u64> frames, std::vector<u32> atoms,
                 bool unwrap, bool whole)
    : trajectory_(trajectory),
      frames_(std::move(frames)),
      atoms_(std::move(atoms)),
      unwrap_(unwrap),
      whole_(whole),
      contents_(trajectory.contents()) {
  keep(contents_.species_of, atoms_);
  keep(contents_.masses, atoms_);
  keep(contents_.labels, atoms_);
  keep(contents_.timeline.steps, frames_);
  keep(contents_.timeline.times, frames_);
  keep(contents_.timeline.stage_of, frames_);
  std::erase_if(contents_.bonds, [&](const Bond& bond) {
    return !std::ranges::binary_search(atoms_, bond[0]) ||
           !std::ranges::binary_search(atoms_, bond[1]);
  });
  for (Bond& bond : contents_.bonds) {
    for (u32& atom : bond)
      atom = static_cast<u32>(std::ranges::lower_bound(atoms_, atom) - atoms_.begin());
  }
}

void Excerpt::each_frame(unsigned fields, const std::function<void(Snapshot&)>& visit) const {
  Unwrapper unwrapper(trajectory_);
  if (unwrap_) unwrapper.read(0);
  Progress progress("export", frames_.size());
  for (const u64 index : frames_) {
    Snapshot frame = unwrap_ ? unwrapper.read(index, fields) : trajectory_.read(index, fields);
    if (unwrap_) {
      for (std::size_t atom = 0; atom < frame.positions.size(); ++atom)
        frame.positions[atom] = frame.unwrapped(atom);
      frame.images.clear();
    }
    if (whole_) make_whole(frame, trajectory_.contents());
    keep(frame.positions, atoms_);
    keep(frame.images, atoms_);
    keep(frame.velocities, atoms_);
    keep(frame.forces, atoms_);
    keep(frame.energies, atoms_);
    visit(frame);
    progress.advance();
  }
}

void align(Snapshot& frame, bool least_tilt, bool wrap) {
  const Vec3 corner = -1.0 * frame.cell.fractions({});
  const Cell cell(Box(standard_vectors(frame.cell, least_tilt)), frame.cell.periodic(), corner);
  const Box& box = cell.box();
  for (std::size_t atom = 0;
       wrap && box.vectors() != frame.cell.box().vectors() && atom < frame.positions.size();
       ++atom) {
    const Vec3 position = frame.images.empty() ? frame.positions[atom] : frame.unwrapped(atom);
    const Vec3 laps = cell.laps(position);
    frame.positions[atom] = position - laps * box.vectors();
    if (!frame.images.empty()) frame.images[atom] = image_of(laps);
  }
  for (std::vector<Vec3>* vectors : {&frame.positions, &frame.velocities, &frame.forces}) {
    for (Vec3& vector : *vectors) vector = box.to_engine(vector);
  }
  frame.cell = Cell(Box(box.aligned()), cell.periodic(), corner);
}

std::array<double, 6> cell_parameters(const Box& box) {
  const auto& [a, b, c] = box.vectors();
  const auto cosine = [](Vec3 u, Vec3 v) { return dot(u, v) / norm(u) / norm(v); };
  return {norm(a), norm(b), norm(c), cosine(b, c), cosine(a, c), cosine(a, b)};
}

}  // namespace lockstep
