// Copies of a system along its box vectors.
#include <algorithm>

#include "lockstep/errors.hpp"
#include "model/build/bond_images.hpp"
#include "model/build/room.hpp"

namespace lockstep {
namespace {

/// The place of a copy along each box vector. The first runs fastest.
std::array<u32, 3> place_of_copy(u32 copy, std::array<u32, 3> copies) {
  return {copy % copies[0], copy / copies[0] % copies[1], copy / copies[0] / copies[1]};
}

/// What crosses a face of the cell goes to the neighbouring copy.
class TopologyCopier {
 public:
  TopologyCopier(const System& system, std::array<u32, 3> copies)
      : system_(system), one_(*system.topology), copies_(copies), images_(system, one_) {}

  Topology copy() const {
    Topology all{.maps = one_.maps,
                 .lennard_jones = one_.lennard_jones,
                 .largest_charge_b = one_.largest_charge_b};
    all.charges =
        copied(one_.charges, [](double charge) { return [=](u32 /*copy*/) { return charge; }; });
    all.labels = copied_labels();
    all.bonds = copied_links(one_.bonds);
    all.exclusions = copied_links(one_.exclusions);
    all.constraints = copied(one_.constraints, [this](const Constraint& one) {
      return [=, this, shift = shift_of(one.atoms[0], one.atoms[1])](u32 copy) {
        return Constraint{link_in(copy, one.atoms, shift), one.length};
      };
    });
    all.sites = copied(one_.sites, [this](const VirtualSite& site) {
      std::vector<Vec3> shifts(site.parents.size());
      for (std::size_t n = 0; n < shifts.size(); ++n)
        shifts[n] = shift_of(site.atom, site.parents[n]);
      return [=, this](u32 copy) {
        VirtualSite moved = site;
        moved.atom = id_in(copy, site.atom);
        for (std::size_t n = 0; n < shifts.size(); ++n)
          moved.parents[n] = partner_of(copy, site.atom, site.parents[n], shifts[n]);
        return moved;
      };
    });
    all.terms = copied(one_.terms, [this](const BondedTerm& term) {
      return [=, this, shifts = images_.of(term).shifts](u32 copy) {
        BondedTerm moved = term;
        for (std::size_t n = 0; n < term.count(); ++n)
          moved.ids[n] = partner_of(copy, term.ids[0], term.ids[n], shifts[n]);
        return moved;
      };
    });
    all.tidy();
    return all;
  }

 private:
  u32 count() const { return copies_[0] * copies_[1] * copies_[2]; }
  u32 id_in(u32 copy, u32 id) const { return copy * static_cast<u32>(system_.atoms.size()) + id; }
  Vec3 shift_of(u32 a, u32 b) const { return images_.between(a, b).front(); }

  /// The copy that has the image of b which belongs to atom a of this copy.
  u32 copy_with(u32 copy, u32 a, u32 b, Vec3 shift) const {
    std::array<u32, 3> place = place_of_copy(copy, copies_);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (system_.boundary.open[axis]) continue;
      const i64 moved = place[axis] + std::llround(shift[axis]) +
                        system_.atoms[a].position.image[axis] -
                        system_.atoms[b].position.image[axis];
      if (moved == place[axis]) continue;
      place[axis] = static_cast<u32>((moved % copies_[axis] + copies_[axis]) % copies_[axis]);
    }
    return (place[2] * copies_[1] + place[1]) * copies_[0] + place[0];
  }
  u32 partner_of(u32 copy, u32 a, u32 b, Vec3 shift) const {
    return id_in(copy_with(copy, a, b, shift), b);
  }
  Link link_in(u32 copy, Link link, Vec3 shift) const {
    return link_of(id_in(copy, link[0]), partner_of(copy, link[0], link[1], shift));
  }

  /// `copier_of` gives for each item a function that makes its copy of a number. The result has
  /// one copy after another.
  template <class Item, class CopierOf>
  std::vector<Item> copied(const std::vector<Item>& items, CopierOf copier_of) const {
    std::vector<std::invoke_result_t<CopierOf, Item>> copiers;
    copiers.reserve(items.size());
    for (const Item& item : items) copiers.push_back(copier_of(item));
    std::vector<Item> all;
    all.reserve(items.size() * count());
    for (u32 copy = 0; copy < count(); ++copy) {
      for (const auto& copier : copiers) all.push_back(copier(copy));
    }
    return all;
  }

  /// Around a short ring, an exclusion holds for the images on both sides.
  std::vector<Link> copied_links(const std::vector<Link>& links) const {
    std::vector<std::pair<Link, Vec3>> shifted;
    for (const Link& link : links) {
      for (const Vec3 shift : images_.between(link[0], link[1])) shifted.emplace_back(link, shift);
    }
    std::vector<Link> all;
    all.reserve(shifted.size() * count());
    for (u32 copy = 0; copy < count(); ++copy) {
      for (const auto& [link, shift] : shifted) all.push_back(link_in(copy, link, shift));
    }
    return all;
  }

  /// Residues go on counting from copy to copy. A molecule belongs to the copy of its first atom.
  std::vector<AtomLabel> copied_labels() const {
    i64 lowest = 1;
    i64 highest = 0;
    for (const AtomLabel& label : one_.labels) {
      if (!is_numbered(label)) continue;
      lowest = std::min<i64>(lowest, label.residue_number);
      highest = std::max<i64>(highest, label.residue_number);
    }
    u32 next = 0;
    return copied(one_.labels, [&](const AtomLabel& label) {
      return [&, id = next++](u32 copy) {
        AtomLabel moved = label;
        const i64 own =
            copy_with(copy, id, images_.first_atom(id), -1.0 * images_.from_first_atom(id));
        if (is_numbered(label))
          moved.residue_number = static_cast<i32>(
              (label.residue_number + own * (highest - lowest + 1)) % 1'000'000'000);
        return moved;
      };
    });
  }

  /// In LAMMPS data, the number 0 stands for no molecule.
  static bool is_numbered(const AtomLabel& label) {
    return label.residue_number != 0 || !label.residue.empty();
  }

  const System& system_;
  const Topology& one_;
  std::array<u32, 3> copies_;
  BondImages images_;
};

/// As in LAMMPS, each copy's ids are those of the one before plus the cell's largest id.
Origin replicated_origin(const Origin& one, std::array<u32, 3> copies) {
  Origin all{{one.corner.x / copies[0], one.corner.y / copies[1], one.corner.z / copies[2]}};
  if (one.ids.empty() || one.ids.back() == std::ssize(one.ids)) return all;
  const i64 count = i64{copies[0]} * copies[1] * copies[2];
  if (one.ids.back() > (i64{1} << 53) / count)
    throw InputError("the file's ids are too large to go on counting through the copies");
  for (i64 copy = 0; copy < count; ++copy) {
    for (const i64 id : one.ids) all.ids.push_back(id + copy * one.ids.back());
  }
  return all;
}

}  // namespace

System replicated(const System& system, std::array<u32, 3> copies) {
  require_room_to_set_up(
      {.atoms = static_cast<double>(system.atoms.size()) * copies[0] * copies[1] * copies[2],
       .topology_bytes = topology_bytes_per_atom(system.molecules(), system.atoms.size())});
  Mat3 vectors = system.box.vectors();
  for (std::size_t axis = 0; axis < 3; ++axis) vectors[axis] = copies[axis] * vectors[axis];

  System result{Box(vectors), system.species, {}, system.boundary};
  for (std::size_t axis = 0; axis < 3; ++axis) result.boundary.offset[axis] /= copies[axis];
  result.origin = replicated_origin(system.origin, copies);
  if (system.topology)
    result.topology = std::make_shared<Topology>(TopologyCopier(system, copies).copy());
  const u32 count = copies[0] * copies[1] * copies[2];
  result.atoms.reserve(system.atoms.size() * count);
  for (u32 copy = 0; copy < count; ++copy) {
    const std::array offset = place_of_copy(copy, copies);
    for (Atom atom : system.atoms) {
      auto& [fraction, image] = atom.position;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const i128 fixed =
            ((i128{image[axis]} + offset[axis]) * (i128{1} << 64) + fraction[axis]) / copies[axis];
        fraction[axis] = static_cast<u64>(fixed);
        image[axis] = static_cast<i32>(fixed >> 64);
      }
      result.atoms.push_back(atom);
    }
  }
  return result;
}

}  // namespace lockstep
