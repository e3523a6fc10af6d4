#include "formats/structure/space_group.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <gemmi/symmetry.hpp>
#include <set>

namespace lockstep {
namespace {

constexpr std::size_t most_operations = 1536;  // The largest group has 192, in a cell of 2 x 2 x 2.

SpaceGroup converted(const std::vector<gemmi::Op>& operations) {
  SpaceGroup group(operations.size());
  for (std::size_t n = 0; n < group.size(); ++n) {
    for (std::size_t row = 0; row < 3; ++row) {
      group[n].translation[row] = 1.0 * operations[n].tran[row] / gemmi::Op::DEN;
      for (std::size_t column = 0; column < 3; ++column)
        group[n].rotation[row][column] = 1.0 * operations[n].rot[row][column] / gemmi::Op::DEN;
    }
  }
  return group;
}

/// gemmi reads fractions, and not decimals. Its integers must not overflow either.
std::string with_fractions(const std::string& text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t past = std::min(text.find_first_not_of("0123456789.", at), text.size());
    if (past == at) {
      result += text[at++];
      continue;
    }
    const std::string number = text.substr(at, past - at);
    double value = HUGE_VAL;
    std::from_chars(number.data(), number.data() + number.size(), value);
    const double parts = value * gemmi::Op::DEN;
    if (!(value < 100) || std::abs(parts - std::round(parts)) > 0.02 || text.size() > 100)
      throw std::runtime_error("'" + text.substr(0, 60) + "' is not an operation of a space group");
    result +=
        number.find('.') == std::string::npos ? number : std::to_string(std::lround(parts)) + "/24";
    at = past;
  }
  return result;
}

}  // namespace

SpaceGroup group_of_operations(const std::vector<std::string>& triplets) {
  if (triplets.size() > most_operations)
    throw std::runtime_error("no space group has so many operations");
  std::set<gemmi::Op> known;
  std::vector<gemmi::Op> operations;
  for (const std::string& triplet : triplets) {
    gemmi::Op operation = gemmi::parse_triplet(with_fractions(triplet));
    for (const auto& row : operation.rot) {
      if (std::any_of(row.begin(), row.end(),
                      [](int n) { return std::abs(n) > 8 * gemmi::Op::DEN; }))
        throw std::runtime_error("'" + triplet.substr(0, 60) +
                                 "' is not an operation of a space group");
    }
    if (known.insert(operation.wrap()).second) operations.push_back(operation);
  }
  for (const gemmi::Op& first : operations) {
    for (const gemmi::Op& second : operations) {
      if (const gemmi::Op product = first * second; known.count(product) == 0)
        throw std::runtime_error("the list is not a whole group, since it lacks " +
                                 product.triplet());
    }
  }
  return converted(operations);
}

SpaceGroup group_of_hall_symbol(const std::string& symbol) {
  if (symbol.size() > 60 || (symbol.find('(') != std::string::npos &&
                             symbol.find_first_of("*.", symbol.find('(')) != std::string::npos))
    throw std::runtime_error("this Hall symbol is too long, or changes the size of the cell");
  const std::size_t change = std::min(symbol.find('('), symbol.size());
  const std::string checked = symbol.substr(0, change) + with_fractions(symbol.substr(change));
  return converted(gemmi::symops_from_hall(checked.c_str()).all_ops_sorted());
}

std::vector<SpaceGroup> groups_named(std::string name, double alpha, double gamma) {
  name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
  if (name.size() < 2 && std::isdigit(static_cast<unsigned char>(name[0])) == 0) return {};
  if (std::isdigit(static_cast<unsigned char>(name[0])) != 0) {
    const gemmi::SpaceGroup* numbered =
        gemmi::find_spacegroup_by_name(name.substr(0, name.find(':')));
    if (numbered == nullptr) return {};
    name = numbered->hm + name.substr(std::min(name.find(':'), name.size()));
  }
  // The ICSD ends a symbol with S or Z for the two origins, and with H or R for the axes.
  if (const std::size_t letter = std::string("SZHR").find(name.back());
      letter != std::string::npos && name.find(':') == std::string::npos)
    name.replace(name.size() - 1, 1, {':', "12HR"[letter]});
  const gemmi::SpaceGroup* found = gemmi::find_spacegroup_by_name(name, alpha, gamma);
  if (found == nullptr) return {};
  std::vector<SpaceGroup> groups = {converted(found->operations().all_ops_sorted())};
  if (found->ext == '1' && name.find(':') == std::string::npos) {
    const gemmi::SpaceGroup& second = gemmi::get_spacegroup_by_name(std::string(found->hm) + ":2");
    groups.push_back(converted(second.operations().all_ops_sorted()));
  }
  return groups;
}

}  // namespace lockstep
