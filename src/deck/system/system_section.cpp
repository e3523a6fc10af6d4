#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/replication.hpp"
#include "deck/system/system_parts.hpp"
#include "model/build/composition.hpp"

namespace lockstep {

Mat3 read_box(const Node& node) {
  Mat3 vectors;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Node& row = node.children[axis];
    if (row.kind != node.children[0].kind)
      throw LocatedError(row.where, "system.box is three edges or three vectors, not some of each");
    const auto at = [&](std::size_t i) {
      return row.kind == Node::Kind::list ? row.children[i].number : i == axis ? row.number : 0;
    };
    vectors[axis] = {at(0), at(1), at(2)};
  }
  return vectors;
}

u64 vacancies_among(std::size_t atoms, const Node& section) {
  if (atoms == 0) throw LocatedError(section["region"].key_where, "no atom is in this region");
  const Node* vacancies = section.find("vacancies");
  if (vacancies == nullptr) return 0;
  const double wanted = vacancies->number;
  if (wanted > 1 && wanted != std::floor(wanted))
    throw LocatedError(vacancies->where,
                       "system.vacancies is a fraction below 1, or a whole number of atoms");
  return static_cast<u64>(wanted < 1 ? std::round(wanted * static_cast<double>(atoms)) : wanted);
}

void thin_out(System& system, const Node& section, u64 seed) {
  if (const u64 count = vacancies_among(system.atoms.size(), section); count > 0)
    make_vacancies(system, count, seed);
}

std::vector<const Node*> structure_files(const Node& section) {
  if (const Node* file = section.find("file")) return {file};
  std::vector<const Node*> files;
  for (const Node& part : items_of(section, "parts")) {
    if (const Node* file = part.find("file")) files.push_back(file);
  }
  return files;
}

void admit(const Node& section, const SystemContext& context, double atoms, double density,
           double topology_bytes) {
  const std::array counts = copies_of(section);
  context.admit(atoms * counts[0] * counts[1] * counts[2], density, topology_bytes);
}

StartingSystem read_system(Node& section, const SystemContext& context, Problems& problems) {
  const auto has = [&](const char* key) { return section.find(key) != nullptr; };
  if (std::ranges::count_if(std::array{"lattice", "random", "file", "parts", "water", "chains"},
                            has) != 1)
    throw LocatedError(section.key_where,
                       "system needs one of 'lattice', 'random', 'file', 'parts', 'water' and "
                       "'chains', and no more");
  if (!has("file")) refuse_keys(section, {"topology"}, "a system that is built");
  if (!has("parts")) refuse_keys(section, {"gap"}, "a system that has no 'parts'");
  if (!has("topology"))
    refuse_keys(section, {"include", "defines"}, "a system that has no 'topology'");
  StartingSystem start = has("file")    ? read_structure_file(section, context, problems)
                         : has("parts") ? read_parts(section, context, problems)
                         : has("water") ? read_water(section, context)
                         : has("chains")
                             ? read_chains(section, context)
                             : StartingSystem{has("lattice") ? read_lattice(section, context)
                                                             : read_packing(section, context)};
  if (is_vacuum(*context.deck)) start.system.boundary.open = {true, true, true};
  set_boundary(start, section);
  finish_and_replicate(start, section, context, problems);
  if (start.system.boundary.flat) flatten(start.system, section.key_where);
  return start;
}

}  // namespace lockstep
