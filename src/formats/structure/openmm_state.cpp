// The State of an OpenMM simulation.
#include <fmt/format.h>

#include "formats/structure/column_reader.hpp"
#include "formats/structure/openmm_xml.hpp"

namespace lockstep {
namespace {

/// A State has no names. Lockstep's Python module adds those of a Topology, which OpenMM ignores.
AtomLabel label_in_state(const OpenmmXml& file, OpenmmXml::Element atom) {
  const std::string_view insertion = atom.attribute("insertion").value();
  AtomLabel label = {
      .name = atom.attribute("name").value(),
      .residue = atom.attribute("residue").value(),
      .residue_number = static_cast<i32>(std::clamp(file.number(atom, "number"), -1e9, 1e9)),
      .element = file.index(atom, "element", 119),
      .insertion = insertion.empty() ? ' ' : insertion[0],
      .segment = atom.attribute("chain").value()};
  if (label.segment.size() == 1) label.chain = label.segment[0];
  return label;
}

}  // namespace

Coordinates read_openmm_state(const std::filesystem::path& path, std::optional<u64> /*frame*/,
                              Problems& /*problems*/) {
  const OpenmmXml file(path, "State");
  const auto vectors = [&](const char* name) {
    std::vector<Vec3> all;
    for (const OpenmmXml::Element item : OpenmmXml::optional_items(file.root(), name))
      all.push_back(nanometre * file.vector(item));
    return all;
  };
  Coordinates state = {vectors("Positions"), vectors("Velocities"), file.box()};
  const std::size_t count = state.positions.size();
  if (count == 0)
    throw file.fault(file.root(),
                     "this State has no positions. Ask getState for them, with positions=True");
  require_room_in(path, {path.string()}, static_cast<double>(count));
  for (const OpenmmXml::Element atom : OpenmmXml::optional_items(file.root(), "Atoms"))
    state.labels.push_back(label_in_state(file, atom));
  for (const auto& [name, size] :
       {std::pair{"Velocities", state.velocities.size()}, {"Atoms", state.labels.size()}}) {
    if (size != 0 && size != count)
      throw file.fault(file.root().child(name),
                       fmt::format("these are {}, and the positions are {}", size, count));
  }
  return state;
}

}  // namespace lockstep
