#include "io/h5md_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/version.hpp"

namespace lockstep {
namespace {

using hdf5::create_group;
using hdf5::Object;
using hdf5::type_of;

void write_provenance(hid_t file, const Model& model, const std::string& deck) {
  const Object h5md = create_group(file, "h5md");
  const char* user = std::getenv("USER");
  hdf5::set_integers(h5md, "version", {1, 1});
  hdf5::set_text(create_group(h5md, "author"), "name", user != nullptr ? user : "unknown");
  const Object creator = create_group(h5md, "creator");
  hdf5::set_text(creator, "name", "lockstep");
  hdf5::set_text(creator, "version", std::string(version()));
  if (!model.units.reduced())
    hdf5::set_integers(create_group(create_group(h5md, "modules"), "units"), "version", {1, 0});

  const Object own = create_group(create_group(file, "parameters"), "lockstep");
  hdf5::set_integer(own, "format", 1);
  hdf5::set_integer(own, "arithmetic", arithmetic_version);
  hdf5::set_text(own, "units", std::string(model.units.name));
  hdf5::write_texts(own, "deck", {deck}, {});
  hdf5::write_texts(own, "species", model.system.species, {model.system.species.size()});
}

template <class From, class Convert>
auto converted(const std::vector<From>& values, Convert convert) {
  std::vector<std::decay_t<std::invoke_result_t<Convert, const From&>>> result(values.size());
  std::ranges::transform(values, result.begin(), convert);
  return result;
}

std::array<float, 3> floats_of(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Rounding to float32 must not carry an atom onto the box's far face.
std::array<float, 3> wrapped_position(const Box& box, const Atom& atom) {
  const Vec3 fractions = fractions_of(atom.position);
  const auto inside = [](double fraction) { return std::min(fraction, 1 - 0x1p-23); };
  return floats_of(Vec3{inside(fractions.x), inside(fractions.y), inside(fractions.z)} *
                   box.vectors());
}

}  // namespace

H5mdWriter::H5mdWriter(const std::filesystem::path& path, const Model& model,
                       const TrajectoryOutput& fields, const std::string& deck)
    : units_(model.units),
      file_(hdf5::create_file(path)),
      particles_(create_group(create_group(file_, "particles"), "trajectory")),
      position_(create_group(particles_, "position")),
      step_(position_, "step", type_of<i64>(), {}),
      time_(position_, "time", type_of<double>(), {}) {
  write_provenance(file_, model, deck);
  const std::vector<Atom>& atoms = model.system.atoms;
  const hsize_t count = atoms.size();
  hdf5::write_dataset(particles_, "species", type_of<i32>(), {count},
                      converted(atoms, [](const Atom& atom) { return atom.species; }).data());
  set_unit(hdf5::write_dataset(particles_, "mass", type_of<float>(), {count},
                               converted(atoms, [](const Atom& atom) { return atom.mass; }).data()),
           "g mol-1");

  const Object box = create_group(particles_, "box");
  hdf5::set_integer(box, "dimension", 3);
  hdf5::set_texts(box, "boundary", {"periodic", "periodic", "periodic"});

  const std::string time_unit(units_.time);
  set_unit(time_.dataset(), time_unit);
  set_unit(
      values_.emplace("position", hdf5::Series(position_, "value", type_of<float>(), {count, 3}))
          .first->second.dataset(),
      "Angstrom");
  add_element(box, "edges", type_of<double>(), {3, 3}, "Angstrom");
  add_element(particles_, "image", type_of<i32>(), {count, 3}, "");
  if (fields.velocity)
    add_element(particles_, "velocity", type_of<float>(), {count, 3},
                fmt::format("Angstrom {}-1", time_unit));
  if (fields.force)
    add_element(particles_, "force", type_of<float>(), {count, 3}, "kcal mol-1 Angstrom-1");
  if (fields.energy)
    add_element(particles_, "energy", type_of<float>(), {count},
                units_.name == "metal" ? "eV" : "kcal mol-1");
  hdf5::flush(file_);
}

void H5mdWriter::add_element(hid_t parent, const std::string& name, hid_t type,
                             const hdf5::Shape& shape, const std::string& unit) {
  const Object group = create_group(parent, name);
  hdf5::link(step_.dataset(), group, "step");
  hdf5::link(time_.dataset(), group, "time");
  set_unit(values_.emplace(name, hdf5::Series(group, "value", type, shape)).first->second.dataset(),
           unit);
}

void H5mdWriter::set_unit(hid_t dataset, const std::string& unit) const {
  if (!units_.reduced() && !unit.empty()) hdf5::set_variable_text(dataset, "unit", unit);
}

void H5mdWriter::append(const Frame& frame) {
  const System& system = frame.system;
  const auto write = [this](const std::string& name, const auto& source, auto convert) {
    if (values_.contains(name)) values_.at(name).append(converted(source, convert).data());
  };
  // MDAnalysis refuses a whole file whose forces are in eV per angstrom.
  const double force_scale =
      units_.reduced() ? 1 : 1 / units_.convert(1, "kcal/mol", Dimension::energy);

  u64 bytes = 64 << 10;  // for the nodes of the indexes
  for (const auto& [name, series] : values_) bytes += series.frame_bytes();
  hdf5::reserve(file_, bytes);

  step_.append(&frame.step);
  time_.append(&frame.time);
  values_.at("edges").append(system.box.vectors().data());
  write("image", system.atoms, [](const Atom& atom) { return atom.position.image; });
  write("velocity", system.atoms,
        [&](const Atom& atom) { return floats_of(system.velocity_of(atom)); });
  write("force", frame.results.forces, [&](Vec3 force) { return floats_of(force_scale * force); });
  write("energy", frame.results.energies, [](double energy) { return static_cast<float>(energy); });
  write("position", system.atoms,
        [&](const Atom& atom) { return wrapped_position(system.box, atom); });
  hdf5::flush(file_);
}

}  // namespace lockstep
