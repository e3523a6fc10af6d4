#include <fmt/ranges.h>

#include <algorithm>

#include "formats/text.hpp"
#include "import/amber/amber_input.hpp"
#include "model/selection/residues.hpp"

namespace lockstep::import {
namespace {

/// From the loosest operator to the tightest: |, & and !. Selections take `and` and `or` from left
/// to right, so each result that has one is put in parentheses.
class MaskReader {
 public:
  MaskReader(std::string_view mask, const System& system)
      : rest_(mask), labels_(system.molecules().labels) {}

  std::string read() {
    std::string selection = joined('|', 0);
    if (!trimmed(rest_).empty()) fail();
    return selection;
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(
        fmt::format("the mask cannot be read from '{:.40}' on. import takes residues, atoms, types "
                    "and elements, with & | ! and parentheses",
                    rest_));
  }

  bool take(char sign) {
    rest_ = trimmed(rest_);
    const bool there = rest_.starts_with(sign);
    rest_.remove_prefix(there ? 1 : 0);
    return there;
  }

  static std::string enclosed(const std::string& text) {
    return text.find(" and ") == std::string::npos && text.find(" or ") == std::string::npos
               ? text
               : '(' + text + ')';
  }

  static std::string all_of(std::vector<std::string> parts, std::string_view word) {
    if (parts.size() > 1) std::ranges::transform(parts, parts.begin(), enclosed);
    return fmt::to_string(fmt::join(parts, word));
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited
  std::string joined(char sign, int depth) {
    std::vector<std::string> parts;
    do {
      parts.push_back(sign == '|' ? joined('&', depth) : operand(depth + 1));
    } while (take(sign));
    return all_of(parts, sign == '|' ? " or " : " and ");
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited
  std::string operand(int depth) {
    constexpr int deepest = 50;
    if (depth > deepest) fail();
    if (take('!')) return "not " + enclosed(operand(depth + 1));
    if (take('*')) return "all";
    if (take('(')) {
      std::string inner = joined('|', depth);
      if (!take(')')) fail();
      return inner;
    }
    std::vector<std::string> parts;
    if (take(':')) parts.push_back(items("resname", true));
    if (take('@'))
      parts.push_back(items(take('%') ? "type" : take('/') ? "element" : "name", false));
    if (parts.empty()) fail();
    return all_of(parts, " and ");
  }

  std::string items(const std::string& keyword, bool residues) {
    std::vector<std::string> names, ranges;
    do {
      rest_ = trimmed(rest_);
      std::string item(rest_.substr(0, rest_.find_first_of(" ,&|!()@:<>")));
      if (item.empty()) fail();
      rest_.remove_prefix(item.size());
      std::ranges::replace(item, '=', '*');
      const bool numbers = (residues || keyword == "name") &&
                           item.find_first_not_of("0123456789-") == std::string::npos;
      (numbers ? ranges : names).push_back(numbers ? range_of(item, residues) : item);
    } while (take(','));
    std::vector<std::string> parts;
    if (!ranges.empty())
      parts.push_back(fmt::format("{} {}", residues && counts_from_one() ? "resid" : "bynum",
                                  fmt::join(ranges, " ")));
    if (!names.empty()) parts.push_back(fmt::format("{} {}", keyword, fmt::join(names, " ")));
    return all_of(parts, " or ");
  }

  bool counts_from_one() const {
    return std::ranges::equal(
        residues_, labels_, {}, [](u32 index) { return static_cast<i32>(index) + 1; },
        &AtomLabel::residue_number);
  }

  /// Where a structure has other residue numbers than Amber's, it names the residues' atoms
  /// instead.
  std::string range_of(const std::string& item, bool residues) const {
    const std::vector<std::string_view> ends = split(item, "-");
    if (ends.empty() || std::ssize(ends) != 1 + std::ranges::count(item, '-') || ends.size() > 2)
      fail();
    double first = parse_number(ends.front()).value_or(0),
           last = parse_number(ends.back()).value_or(0);
    if (residues && !counts_from_one()) {
      first = static_cast<double>(std::ranges::lower_bound(residues_, first - 1) -
                                  residues_.begin() + 1);
      last = static_cast<double>(std::ranges::upper_bound(residues_, last - 1) - residues_.begin());
    }
    return first == last ? fmt::format("{:.0f}", first) : fmt::format("{:.0f}:{:.0f}", first, last);
  }

  std::string_view rest_;
  const std::vector<AtomLabel>& labels_;
  std::vector<u32> residues_ = residue_indices(labels_);
};

}  // namespace

std::string selection_of_mask(std::string_view mask, const System& system) {
  return MaskReader(mask, system).read();
}

}  // namespace lockstep::import
