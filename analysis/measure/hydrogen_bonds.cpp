#include <fmt/format.h>

#include <map>
#include <numbers>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "measure/conformation.hpp"
#include "model/selection/point_grid.hpp"
#include "model/selection/residues.hpp"
#include "source/rigid_body.hpp"

namespace lockstep {
namespace {

struct HydrogenBond {
  std::array<u32, 3> atoms{};  ///< These are the donor, the hydrogen and the acceptor.
  double distance = 0;
  double angle = 0;
};

/// Finds the bonds that have one end among the selected atoms, and the other among their partners.
class HydrogenBondFinder {
 public:
  HydrogenBondFinder(const Trajectory& trajectory, const Settings& settings, u64 frame)
      : criteria_(settings.hydrogen_bonds), sides_(trajectory.contents().atoms()) {
    const Contents& contents = trajectory.contents();
    const auto chosen = [&](const std::string& text, const char* option,
                            std::initializer_list<std::string_view> elements) {
      if (!text.empty()) return select_atoms(trajectory, text, frame, option);
      std::vector<u32> atoms = atoms_of_species(contents, {});
      std::erase_if(atoms, [&](u32 atom) {
        return std::ranges::count(elements, contents.element_of(atom)) == 0;
      });
      return atoms;
    };
    const std::vector<u32> selected = choose_atoms(trajectory, settings.atoms, frame);
    for (const u32 atom : selected) sides_[atom] |= first_side;
    for (const u32 atom : criteria_.with.empty() ? selected : chosen(criteria_.with, "--with", {}))
      sides_[atom] |= second_side;

    const std::vector<u32> hydrogens = chosen(criteria_.hydrogens, "--hydrogens", {"H"});
    const Partners partners(contents.bonds, contents.atoms());
    for (const u32 donor : chosen(criteria_.donors, "--donors", {"N", "O"})) {
      for (const u32 other : partners[donor]) {
        // Some models of water have a bond between their hydrogens.
        if (sides_[donor] != 0 && std::ranges::binary_search(hydrogens, other) &&
            !std::ranges::binary_search(hydrogens, donor))
          donors_.push_back({donor, other});
      }
    }
    acceptors_ = chosen(criteria_.acceptors, "--acceptors", {"N", "O"});
    std::erase_if(acceptors_, [&](u32 atom) { return sides_[atom] == 0; });
    if (donors_.empty() || acceptors_.empty())
      throw InputError(donors_.empty()
                           ? "no chosen atom is a donor, which is an N or an O with a bond to a "
                             "hydrogen. --donors and --hydrogens name others"
                           : "no chosen atom is an acceptor, which is an N or an O. --acceptors "
                             "names others");
  }

  std::vector<HydrogenBond> find(const Snapshot& frame) const {
    const Cell& cell = frame.cell;
    if (2 * criteria_.distance > cell.periodic_width())
      throw InputError("--distance can be at most half the width of the box");
    const PointGrid grid(positions_of(frame, acceptors_), cell.box().vectors(), cell.periodic(),
                         criteria_.distance);
    std::vector<HydrogenBond> bonds;
    for (const Bond& pair : donors_) {
      const u32 donor = pair[0];
      const Vec3 arm = cell.nearest_image(frame.positions[pair[1]] - frame.positions[donor]);
      grid.find(frame.positions[donor], [&](u32 index, Vec3 apart) {
        const u32 acceptor = acceptors_[index];
        if (acceptor == donor || !joins_sides(donor, acceptor)) return false;
        const double angle =
            180 / std::numbers::pi * std::atan2(norm(cross(arm, apart)), dot(arm, arm - apart));
        if (angle > criteria_.angle)
          bonds.push_back({{donor, pair[1], acceptor}, norm(apart), angle});
        return false;
      });
    }
    return bonds;
  }

 private:
  static constexpr unsigned char first_side = 1, second_side = 2;

  bool joins_sides(u32 a, u32 b) const {
    return ((sides_[a] & first_side) != 0 && (sides_[b] & second_side) != 0) ||
           ((sides_[a] & second_side) != 0 && (sides_[b] & first_side) != 0);
  }

  HydrogenBondCriteria criteria_;
  std::vector<unsigned char> sides_;
  std::vector<Bond> donors_;  ///< Each is a donor with one of its hydrogens.
  std::vector<u32> acceptors_;
};

struct Occupancy {
  double frames = 0, distances = 0, angles = 0;
};

std::vector<Column> occupancy_table(const Contents& contents,
                                    const std::map<std::array<u32, 3>, Occupancy>& seen,
                                    double frames) {
  std::vector<std::pair<std::array<u32, 3>, Occupancy>> rows(seen.begin(), seen.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.frames; });
  std::vector<Column> table = {{"donor"},    {"hydrogen"}, {"acceptor"},   {"occupancy"},
                               {"distance"}, {"angle"},    {"donor_name"}, {"acceptor_name"}};
  const auto name_of = [&](u32 atom) {
    if (contents.labels.empty()) return contents.species[contents.species_of[atom]];
    const AtomLabel& label = contents.labels[atom];
    const std::string chain = chain_name(label);
    return fmt::format("{}{}{} {} {}", chain, chain.empty() ? "" : " ", label.residue,
                       residue_id(label), label.name);
  };
  for (const auto& [atoms, sums] : rows) {
    for (std::size_t n = 0; n < atoms.size(); ++n)
      table[n].numbers.push_back(static_cast<double>(contents.number_of(atoms[n])));
    table[3].numbers.push_back(sums.frames / frames);
    table[4].numbers.push_back(sums.distances / sums.frames);
    table[5].numbers.push_back(sums.angles / sums.frames);
    table[6].texts.push_back(name_of(atoms[0]));
    table[7].texts.push_back(name_of(atoms[2]));
  }
  return table;
}

}  // namespace

Result hydrogen_bonds(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  if (contents.bonds.empty())
    throw InputError(
        fmt::format("'{}' has no bonds, which tell each hydrogen's donor", contents.name));
  const std::vector<u64> frames = choose_frames(contents.timeline, settings.frames);
  const HydrogenBondFinder finder(trajectory, settings, frames.front());
  const bool listed = !settings.list.empty();
  std::vector<double> counts;
  std::map<std::array<u32, 3>, Occupancy> seen;
  Progress progress("hbonds", frames.size());
  for (const u64 index : frames) {
    const std::vector<HydrogenBond> bonds = finder.find(trajectory.read(index));
    counts.push_back(static_cast<double>(bonds.size()));
    for (const HydrogenBond& bond : std::span(bonds).first(listed ? bonds.size() : 0)) {
      Occupancy& sums = seen[bond.atoms];
      sums = {sums.frames + 1, sums.distances + bond.distance, sums.angles + bond.angle};
    }
    progress.advance();
  }
  Result result = time_series(contents, frames, "hydrogen bonds");
  add_series(result, "hbonds", counts, "");
  if (listed) result.list = occupancy_table(contents, seen, static_cast<double>(frames.size()));
  return result;
}

}  // namespace lockstep
