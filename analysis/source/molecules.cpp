#include "source/molecules.hpp"

#include <limits>

namespace lockstep {
namespace {

Partners joined_atoms(const Contents& contents) {
  std::vector<Bond> joins = contents.bonds;
  const auto index_of = [&](u32 place) {
    if (contents.places.empty()) return place;
    const auto found = std::ranges::lower_bound(contents.places, place);
    return found != contents.places.end() && *found == place
               ? static_cast<u32>(found - contents.places.begin())
               : contents.atoms();
  };
  const auto add = [&](const std::vector<Link>& links) {
    for (const auto& [first, second] : links) {
      const Bond join = {index_of(first), index_of(second)};
      if (std::ranges::max(join) < contents.atoms()) joins.push_back(join);
    }
  };
  if (contents.setup) {
    add(contents.setup->constraints);
    add(contents.setup->sites);
  }
  // If the file does not record the parents of its sites, each is taken to follow one.
  const bool recorded = contents.setup && !contents.setup->sites.empty();
  for (u32 atom = 1; !recorded && atom < contents.masses.size(); ++atom) {
    if (contents.masses[atom] == 0) joins.push_back({atom - 1, atom});
  }
  return {joins, contents.atoms()};
}

}  // namespace

Molecules::Molecules(const Contents& contents) : anchor_(contents.atoms()), starts_{0} {
  constexpr u32 unseen = std::numeric_limits<u32>::max();
  molecule_of_.assign(contents.atoms(), unseen);
  const Partners partners = joined_atoms(contents);
  const auto reach = [&](u32 atom, u32 anchor) {
    if (molecule_of_[atom] != unseen) return;
    molecule_of_[atom] = size();
    anchor_[atom] = anchor;
    order_.push_back(atom);
  };
  for (u32 first = 0; first < contents.atoms(); ++first) {
    if (molecule_of_[first] != unseen) continue;
    reach(first, first);
    for (std::size_t next = starts_.back(); next < order_.size(); ++next) {
      for (const u32 other : partners[order_[next]]) reach(other, order_[next]);
    }
    starts_.push_back(static_cast<u32>(order_.size()));
  }
}

std::vector<std::vector<u32>> Molecules::parts_of(std::span<const u32> atoms) const {
  std::vector<std::vector<u32>> parts(size());
  for (const u32 atom : atoms) parts[of(atom)].push_back(atom);
  std::erase_if(parts, [](const std::vector<u32>& part) { return part.empty(); });
  return parts;
}

void Molecules::make_whole(Snapshot& frame) const {
  const Cell& cell = frame.cell;
  for (const u32 atom : order_) {
    Vec3& position = frame.positions[atom];
    const Vec3 gap = cell.reciprocal() * (position - frame.positions[anchor_[atom]]);
    position = position - cell.nearest_laps(gap) * cell.box().vectors();
  }
  frame.images.clear();
}

void Molecules::move_back(Snapshot& frame, u32 molecule, Vec3 laps) const {
  const Vec3 shift = laps * frame.cell.box().vectors();
  for (const u32 atom : atoms(molecule)) frame.positions[atom] = frame.positions[atom] - shift;
}

std::vector<u32> molecules_of(const Contents& contents) {
  const Molecules molecules(contents);
  std::vector<u32> numbers(contents.atoms());
  for (u32 atom = 0; atom < contents.atoms(); ++atom) numbers[atom] = molecules.of(atom) + 1;
  return numbers;
}

}  // namespace lockstep
