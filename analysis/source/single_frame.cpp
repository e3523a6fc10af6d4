#include "source/single_frame.hpp"

namespace lockstep {

SingleFrame::SingleFrame(System system, Contents contents) : system_(std::move(system)) {
  contents_ = std::move(contents);
  contents_.species = system_.species;
  for (const Atom& atom : system_.atoms) {
    contents_.species_of.push_back(atom.species);
    contents_.masses.push_back(atom.mass);
  }
}

bool SingleFrame::has(Field field, u64 /*frame*/) const {
  return field == images_field || field == velocities_field;
}

Snapshot SingleFrame::read_atoms(u64 /*frame*/, unsigned fields, AtomRange atoms) const {
  Snapshot frame{contents_.timeline.steps[0], contents_.timeline.times[0], cell(0)};
  for (const Atom& atom : std::span(system_.atoms).subspan(atoms.first, atoms.count)) {
    frame.positions.push_back(system_.box.wrapped(atom.position));
    if ((fields & images_field) != 0) frame.images.push_back(atom.position.image);
    if ((fields & velocities_field) != 0) frame.velocities.push_back(system_.velocity_of(atom));
  }
  return frame;
}

}  // namespace lockstep
