#include "formats/topology/atom_matching.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "formats/text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

/// Formats cut names to four or five characters, and residues to three.
bool is_cut_from(const std::string& given, const std::string& name, std::size_t width) {
  return given.size() >= width ? name.starts_with(given) : name == given;
}

/// The first letters of a name, in lower case: "hb" of 1HB and "na" of Na+.
std::string letters_of(const std::string& name) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  const auto first = std::ranges::find_if(name, is_letter);
  return lowercase(std::string(first, std::find_if_not(first, name.end(), is_letter)));
}

/// The element that a name stands for, or 0. Only the name of an ion is taken as a symbol.
u32 element_named(const std::string& name, bool is_ion) {
  static const std::map<std::string, u32> charmm_ions = {{"lit", 3},  {"sod", 11}, {"cla", 17},
                                                         {"pot", 19}, {"cal", 20}, {"rub", 37},
                                                         {"ces", 55}, {"bar", 56}};
  std::string letters = letters_of(name);
  if (letters.empty()) return 0;
  if (is_ion && charmm_ions.contains(letters)) return charmm_ions.at(letters);
  letters[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(letters[0])));
  // W is the water of coarse-grained models.
  if (const std::optional<long> number = atomic_number(letters); is_ion && number && letters != "W")
    return static_cast<u32>(*number);
  return std::string_view("HCNOPS").find(letters[0]) == std::string_view::npos
             ? 0
             : static_cast<u32>(atomic_number(letters.substr(0, 1)).value_or(0));
}

class AtomMatcher {
 public:
  AtomMatcher(const std::vector<AtomLabel>& given, const TopologyFile& file)
      : given_(given),
        file_(file),
        labels_(file.topology.labels),
        partners_(file.topology.bonds, given.size()) {}

  /// An atom of another element, such as a hydrogen in the place of an oxygen.
  std::optional<std::size_t> other_element() const {
    if (file_.species.size() == 1) return std::nullopt;
    const bool all_alike = std::ranges::all_of(given_, [&](const AtomLabel& label) {
      return label.name == given_[0].name && label.element == given_[0].element;
    });
    for (std::size_t id = 0; id < given_.size(); ++id) {
      const AtomLabel& theirs = given_[id];
      const AtomLabel& ours = labels_[id];
      const bool is_ion = partners_[id].empty() && (id == 0 || residue_end(id - 1, id + 1) == id) &&
                          residue_end(id, id + 2) == id + 1;
      if (file_.masses[id] == 0 || (all_alike && !is_ion) || is_cut_from(theirs.name, ours.name, 4))
        continue;
      // A name, an atomic number or a mass may be all that the two have in common.
      const std::array<u32, 3> own = {
          ours.element, element_named(ours.name, is_ion),
          theirs.element > 0 && weighs_as(id, theirs.element) ? theirs.element : 0};
      const std::array<u32, 2> other = {theirs.element, element_named(theirs.name, is_ion)};
      const bool known = own[0] + own[1] > 0 && other[0] + other[1] > 0;
      const bool shared = std::ranges::any_of(
          own, [&](u32 element) { return element > 0 && std::ranges::count(other, element) > 0; });
      if (known && !shared) return id;
    }
    return std::nullopt;
  }

  /// An atom whose residue has changed places with one of another name.
  std::optional<std::size_t> swapped_residue() const {
    std::set<std::string> ours, theirs;
    for (const AtomLabel& label : labels_) ours.insert(label.residue);
    for (const AtomLabel& label : given_) theirs.insert(label.residue);
    for (std::size_t id = 0; id < given_.size(); ++id) {
      const std::string& name = given_[id].residue;
      // It is enough to look where either file begins a residue.
      if (id > 0 && name == given_[id - 1].residue &&
          labels_[id].residue == labels_[id - 1].residue &&
          labels_[id].residue_number == labels_[id - 1].residue_number)
        continue;
      if (!is_cut_from(name, labels_[id].residue, 3) && ours.contains(name) &&
          theirs.contains(labels_[id].residue) && !keeps_its_atom_names(id))
        return id;
    }
    return std::nullopt;
  }

  /// An atom of a residue that has the same names in both files, but in another order.
  std::optional<std::size_t> permuted_name() const {
    for (std::size_t first = 0; first < labels_.size(); first = residue_end(first)) {
      // Conventions differ most in the hydrogens, so the other atoms are compared without them.
      std::array<std::vector<std::size_t>, 2> kinds;
      for (std::size_t id = first, end = residue_end(first); id < end; ++id)
        kinds[element_named(labels_[id].name, false) == 1 ? 1 : 0].push_back(id);
      for (const std::vector<std::size_t>& ids : kinds) {
        if (const std::optional<std::size_t> id = permuted_among(ids)) return id;
      }
    }
    return std::nullopt;
  }

 private:
  bool weighs_as(std::size_t id, u32 element) const {
    const std::optional<double> mass = element_mass(element_symbol(element).value_or(""));
    return mass && std::abs(*mass - file_.masses[id]) < 0.1;
  }

  /// Where the residue of this atom ends, or else `limit`.
  std::size_t residue_end(std::size_t id, std::size_t limit = ~std::size_t{0}) const {
    const AtomLabel& first = labels_[id];
    while (id < std::min(limit, labels_.size()) &&
           labels_[id].residue_number == first.residue_number &&
           labels_[id].residue == first.residue)
      ++id;
    return id;
  }

  /// True for a residue of a chain that differs only in its name, as CYS does from CYX.
  bool keeps_its_atom_names(std::size_t id) const {
    const std::size_t end = residue_end(id);
    bool in_chain = false;
    for (std::size_t other = id; other < end; ++other) {
      if (given_[other].residue != given_[id].residue) return false;
      if (!is_cut_from(given_[other].name, labels_[other].name, 4) &&
          element_named(labels_[other].name, false) != 1)
        return false;
      in_chain |= std::ranges::any_of(partners_[other], [&](u32 partner) {
        return labels_[partner].residue_number != labels_[id].residue_number;
      });
    }
    return in_chain;
  }

  std::optional<std::size_t> permuted_among(const std::vector<std::size_t>& ids) const {
    const auto keeps_name = [&](std::size_t id) { return given_[id].name == labels_[id].name; };
    if (std::ranges::all_of(ids, keeps_name)) return std::nullopt;
    std::multimap<std::string, std::size_t> places;
    std::multiset<std::string> names;
    for (const std::size_t id : ids) {
      if (keeps_name(id)) continue;
      places.emplace(labels_[id].name, id);
      names.insert(given_[id].name);
    }
    if (!std::ranges::equal(names, places, {}, {}, [](const auto& place) { return place.first; }))
      return std::nullopt;
    for (const std::size_t id : ids) {
      if (keeps_name(id)) continue;
      const auto [first, end] = places.equal_range(given_[id].name);
      if (std::none_of(first, end, [&](const auto& place) { return are_alike(id, place.second); }))
        return id;
    }
    return std::nullopt;
  }

  /// True for atoms that can change places, such as the two hydrogens of water.
  bool are_alike(std::size_t a, std::size_t b) const {
    const auto others = [&](std::size_t id) {
      std::vector<u32> own(partners_[id].begin(), partners_[id].end());
      std::erase_if(own, [&](u32 partner) { return partner == a || partner == b; });
      return own;
    };
    return file_.species_of[a] == file_.species_of[b] &&
           file_.topology.charges[a] == file_.topology.charges[b] && others(a) == others(b);
  }

  const std::vector<AtomLabel>& given_;
  const TopologyFile& file_;
  const std::vector<AtomLabel>& labels_;
  Partners partners_;
};

}  // namespace

std::optional<std::size_t> misplaced_atom(const std::vector<AtomLabel>& given,
                                          const TopologyFile& file) {
  const AtomMatcher matcher(given, file);
  if (const std::optional<std::size_t> id = matcher.other_element()) return id;
  if (const std::optional<std::size_t> id = matcher.swapped_residue()) return id;
  return matcher.permuted_name();
}

std::optional<std::size_t> renamed_atom(const std::vector<AtomLabel>& given,
                                        const std::vector<AtomLabel>& labels) {
  for (std::size_t id = 0; id < given.size(); ++id) {
    if (!labels[id].name.starts_with(given[id].name)) return id;
  }
  return std::nullopt;
}

void take_residue_numbers(std::vector<AtomLabel>& labels, const std::vector<AtomLabel>& given) {
  const auto has_several = [](const std::vector<AtomLabel>& all) {
    return std::ranges::adjacent_find(all, std::not_equal_to(), &AtomLabel::residue_number) !=
           all.end();
  };
  if (given[0].name.empty() || (!has_several(given) && has_several(labels))) return;
  for (std::size_t id = 0; id < labels.size(); ++id) {
    labels[id].residue_number = given[id].residue_number;
    if (given[id].chain != ' ') labels[id].chain = given[id].chain;
    if (labels[id].segment.empty()) labels[id].segment = given[id].segment;
    labels[id].insertion = given[id].insertion;
  }
}

std::string name_of(const AtomLabel& label) {
  const std::string name =
      label.name.empty() ? std::string(element_symbol(label.element).value_or("?")) : label.name;
  return label.residue.empty() ? name : name + " of " + label.residue;
}

}  // namespace lockstep
