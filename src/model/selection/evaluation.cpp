#include "model/selection/evaluation.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>

#include "lockstep/errors.hpp"
#include "model/elements.hpp"
#include "model/selection/point_grid.hpp"
#include "model/selection/residues.hpp"

namespace lockstep {
namespace {

/// These are MDAnalysis's tolerances. Masses are held in single precision, so they need some.
bool nearly_equal(double value, double wanted) {
  return std::abs(value - wanted) <= 1e-8 + 1e-5 * std::abs(wanted);
}

std::string_view letter_or_nothing(const char& letter) {
  return {&letter, letter == ' ' ? 0u : 1u};
}

/// Numbers the sets of atoms that bonds join.
std::vector<u32> connected_sets(const Partners& partners) {
  constexpr u32 unseen = std::numeric_limits<u32>::max();
  std::vector<u32> sets(partners.size(), unseen);
  u32 count = 0;
  for (u32 first = 0; first < sets.size(); ++first) {
    if (sets[first] != unseen) continue;
    sets[first] = count++;
    for (std::vector<u32> open = {first}; !open.empty();) {
      const u32 atom = open.back();
      open.pop_back();
      for (const u32 other : partners[atom]) {
        if (sets[other] == unseen) open.push_back(other);
        sets[other] = sets[first];
      }
    }
  }
  return sets;
}

class SelectionEvaluator {
 public:
  using Mask = std::vector<bool>;

  explicit SelectionEvaluator(const SelectableAtoms& atoms) : atoms_(atoms) {}

  Mask evaluate(const SelectionTerm& term) {
    using Kind = SelectionTerm::Kind;
    switch (term.kind) {
      case Kind::conjunction:
      case Kind::disjunction:
        return combined(term.operands, term.kind == Kind::conjunction);
      case Kind::negation: {
        Mask members = evaluate(term.operands[0]);
        members.flip();
        return members;
      }
      case Kind::all:
        break;
      case Kind::category:
        require(has_label(&AtomLabel::residue, ""), term.name, "names of residues");
        return where([&](u32 atom) { return is_in_category(atoms_.labels[atom], term.name); });
      case Kind::text:
        return matching(term);
      case Kind::number:
        return in_ranges(term);
      case Kind::comparison:
        return compared(term);
      case Kind::group:
        return atoms_.group(term.name);
      case Kind::same:
        return alike(term.name, evaluate(term.operands[0]));
      case Kind::bonded:
        return bonded_to(evaluate(term.operands[0]));
      case Kind::around:
        return around(evaluate(term.operands[0]), term.numbers[0]);
      case Kind::point:
        return near({{term.numbers[0], term.numbers[1], term.numbers[2]}}, term.numbers[3]);
    }
    return where([](u32) { return true; });
  }

  std::vector<std::string> remarks;

 private:
  template <class Value, class Property>
  std::vector<Value> of_each(Property property) const {
    std::vector<Value> values(atoms_.species_of.size());
    for (u32 atom = 0; atom < values.size(); ++atom) values[atom] = property(atom);
    return values;
  }

  template <class Condition>
  Mask where(Condition condition) const {
    return of_each<bool>(condition);
  }

  static void require(bool known, std::string_view keyword, std::string_view property,
                      std::string_view advice = "") {
    if (known) return;
    throw InputError(
        fmt::format("'{}' needs {}, and these atoms have none{}", keyword, property, advice));
  }

  template <class Member, class Blank>
  bool has_label(Member member, Blank blank) const {
    return std::ranges::any_of(atoms_.labels,
                               [&](const AtomLabel& label) { return label.*member != blank; });
  }

  const SelectableAtoms::Geometry& geometry() {
    if (!geometry_) geometry_ = atoms_.geometry();
    return *geometry_;
  }

  Mask combined(const std::vector<SelectionTerm>& operands, bool every) {
    Mask members = evaluate(operands[0]);
    for (const SelectionTerm& operand : std::span(operands).subspan(1)) {
      const Mask next = evaluate(operand);
      members =
          where([&](u32 atom) -> bool { return members[atom] == every ? next[atom] : !every; });
    }
    return members;
  }

  std::string_view species_of(u32 atom) const { return atoms_.species[atoms_.species_of[atom]]; }

  /// An atom with no name or element of its own goes by its species.
  std::vector<std::string_view> texts_of(const std::string& property) const {
    using Text = std::string_view;
    const std::span<const AtomLabel> labels = atoms_.labels;
    if (property == "type" || (labels.empty() && (property == "name" || property == "element")))
      return of_each<Text>([&](u32 atom) { return species_of(atom); });
    if (property == "name") return of_each<Text>([&](u32 atom) { return Text(labels[atom].name); });
    if (property == "element")
      return of_each<Text>(
          [&](u32 atom) { return element_symbol(labels[atom].element).value_or(""); });
    if (property == "resname") {
      require(has_label(&AtomLabel::residue, ""), property, "names of residues");
      return of_each<Text>([&](u32 atom) { return Text(labels[atom].residue); });
    }
    if (property == "chainID") {
      require(has_label(&AtomLabel::chain, ' '), property, "chains",
              has_label(&AtomLabel::segment, "") ? ". Use 'segid'"
                                                 : ". They come from a PDB or PDBx file");
      return of_each<Text>([&](u32 atom) { return letter_or_nothing(labels[atom].chain); });
    }
    require(!labels.empty(), property, "residues");
    if (property == "icode")
      return of_each<Text>([&](u32 atom) { return letter_or_nothing(labels[atom].insertion); });
    // MDAnalysis gives these segments to a file that has none.
    return of_each<Text>([&](u32 atom) {
      const AtomLabel& label = labels[atom];
      return !label.segment.empty() ? Text(label.segment)
             : label.chain != ' '   ? letter_or_nothing(label.chain)
                                    : Text("SYSTEM");
    });
  }

  std::vector<double> numbers_of(const std::string& property) {
    if (property == "mass" || property == "charge") {
      const std::span<const double> values = property == "mass" ? atoms_.masses : atoms_.charges;
      require(!values.empty(), property, property == "mass" ? "masses" : "charges");
      return {values.begin(), values.end()};
    }
    if (property.size() == 1) {
      const auto axis = static_cast<std::size_t>(property[0] - 'x');
      return of_each<double>([&](u32 atom) { return geometry().positions[atom][axis]; });
    }
    if (property == "id" && !atoms_.ids.empty()) return {atoms_.ids.begin(), atoms_.ids.end()};
    if (!property.starts_with("res")) {
      const u32 first = property == "index" ? 0 : 1;
      return of_each<double>(
          [&](u32 atom) { return first + (atoms_.indices.empty() ? atom : atoms_.indices[atom]); });
    }
    require(!atoms_.labels.empty(), property, "residues");
    if (property == "resid" || property == "resnum")
      return of_each<double>([&](u32 atom) { return atoms_.labels[atom].residue_number; });
    const std::vector<u32> indices = residue_indices(atoms_.labels);
    return {indices.begin(), indices.end()};
  }

  Mask matching(const SelectionTerm& term) {
    const std::vector<std::string_view> texts = texts_of(term.name);
    std::map<std::string_view, bool> chosen;
    for (const std::string_view text : texts) chosen.try_emplace(text, false);
    for (const std::string& pattern : term.words) {
      bool any = false;
      for (auto& [text, matches] : chosen) {
        if (!text.empty() && fnmatch(pattern.c_str(), std::string(text).c_str(), FNM_NOESCAPE) == 0)
          matches = any = true;
      }
      if (!any) remark_on(term.name, pattern, chosen);
    }
    return where([&](u32 atom) { return chosen[texts[atom]]; });
  }

  void remark_on(const std::string& property, const std::string& pattern,
                 const std::map<std::string_view, bool>& known) {
    constexpr std::size_t most_listed = 30;
    std::vector<std::string_view> names;
    for (const auto& entry : known) {
      if (!entry.first.empty()) names.push_back(entry.first);
    }
    remarks.push_back(fmt::format("no atom has the {} '{}'", property, pattern));
    if (!names.empty() && names.size() <= most_listed)
      remarks.back() += fmt::format(" (there are: {})", fmt::join(names, " "));
  }

  Mask in_ranges(const SelectionTerm& term) {
    const std::vector<double> values = numbers_of(term.name);
    const bool real = term.name == "mass" || term.name == "charge";
    const bool coded = term.name == "resid";
    return where([&](u32 atom) {
      const std::pair value(values[atom], coded ? atoms_.labels[atom].insertion : ' ');
      return std::ranges::any_of(term.ranges, [&](const SelectionTerm::Range& range) {
        return (value >= std::pair(range.low, range.low_insertion) &&
                value <= std::pair(range.high, range.high_insertion)) ||
               (real &&
                (nearly_equal(value.first, range.low) || nearly_equal(value.first, range.high)));
      });
    });
  }

  Mask compared(const SelectionTerm& term) {
    const std::vector<double> values = numbers_of(term.name);
    const std::string& sign = term.words[0];
    const double bound = term.numbers[0];
    const bool real = term.name == "mass" || term.name == "charge" || term.name.size() == 1;
    return where([&](u32 atom) {
      const double value = term.absolute ? std::abs(values[atom]) : values[atom];
      if (sign[0] == '=' || sign[0] == '!')
        return (real ? nearly_equal(value, bound) : value == bound) == (sign[0] == '=');
      // A mass is a float, so its bound is one too. Otherwise 1.008 would exceed itself.
      const double limit =
          term.name == "mass" && std::abs(bound) < 1e30 ? static_cast<float>(bound) : bound;
      return value == limit ? sign.ends_with('=') : (value < limit) == (sign[0] == '<');
    });
  }

  Partners partners(std::string_view keyword) const {
    require(!atoms_.bonds.empty(), keyword, "bonds");
    return {{atoms_.bonds.begin(), atoms_.bonds.end()}, atoms_.species_of.size()};
  }

  template <class Value>
  Mask sharing(const std::vector<Value>& values, const Mask& members) const {
    std::set<Value> found;
    for (u32 atom = 0; atom < values.size(); ++atom) {
      if (members[atom]) found.insert(values[atom]);
    }
    return where([&](u32 atom) { return found.contains(values[atom]); });
  }

  Mask alike(const std::string& property, const Mask& members) {
    static const std::set<std::string_view> textual = {"name",    "resname", "type", "element",
                                                       "chainID", "segid",   "icode"};
    if (property == "fragment") return sharing(connected_sets(partners(property)), members);
    if (textual.contains(property)) return sharing(texts_of(property), members);
    return sharing(numbers_of(property), members);
  }

  Mask bonded_to(const Mask& members) const {
    const Partners bonded = partners("bonded");
    return where([&](u32 atom) {
      return std::ranges::any_of(bonded[atom], [&](u32 other) { return members[other]; });
    });
  }

  Mask near(const std::vector<Vec3>& points, double radius) {
    const SelectableAtoms::Geometry& frame = geometry();
    const PointGrid grid(points, frame.box, frame.periodic, radius);
    return where([&](u32 atom) {
      return !points.empty() && grid.find(frame.positions[atom], [](u32, Vec3) { return true; });
    });
  }

  Mask around(const Mask& members, double radius) {
    std::vector<Vec3> points;
    for (u32 atom = 0; atom < members.size(); ++atom) {
      if (members[atom]) points.push_back(geometry().positions[atom]);
    }
    const Mask close = near(points, radius);
    return where([&](u32 atom) { return close[atom] && !members[atom]; });
  }

  const SelectableAtoms& atoms_;
  std::optional<SelectableAtoms::Geometry> geometry_;
};

}  // namespace

SelectedAtoms evaluate_selection(const SelectionTerm& selection, const SelectableAtoms& atoms) {
  SelectionEvaluator evaluator(atoms);
  std::vector<bool> members = evaluator.evaluate(selection);
  return {std::move(members), std::move(evaluator.remarks)};
}

}  // namespace lockstep
