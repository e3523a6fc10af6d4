#include "scene/atom_filter.hpp"

#include <fmt/ranges.h>

#include "formats/text.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

AtomFilter::Condition AtomFilter::parse(const std::string& text, std::string_view option) {
  const std::size_t sign = std::min(text.find_first_of("<=>"), text.size());
  const std::size_t end = std::min(text.find_first_not_of("<=>", sign), text.size());
  const std::string_view name = trimmed(std::string_view(text).substr(0, sign));
  const std::string relation = text.substr(sign, end - sign);
  const std::optional<double> number = parse_number(trimmed(std::string_view(text).substr(end)));
  const bool compares =
      number && std::ranges::count(std::array{"<", "<=", "=", ">=", ">"}, relation) > 0;

  std::vector<std::string_view> classes, quantities;
  for (std::size_t index = 0; index < property_names.size(); ++index) {
    const auto property = static_cast<Property>(index);
    if (is_quantity(property) && quantities.emplace_back(name_of(property)) == name && compares)
      return {property, *number, relation[0] == '<', relation.back() == '=', relation[0] == '>'};
    double value = 0;
    for (const Category& category : categories_of(property)) {
      if (classes.emplace_back(category.name) == name && relation.empty())
        return {.property = property, .value = value, .equal = true};
      ++value;
    }
  }
  throw InputError(
      fmt::format("{} cannot read '{}'. It takes a class of atoms ({}), or a comparison such as "
                  "'centrosymmetry<4' of a quantity ({})",
                  option, text, fmt::join(classes, ", "), fmt::join(quantities, ", ")));
}

AtomFilter::AtomFilter(const SceneOptions& options) {
  for (const std::string& text : options.hide) hide_.push_back(parse(text, "--hide"));
  for (const std::string& text : options.show) show_.push_back(parse(text, "--show"));
  if (options.has_backbone() && hide_.size() + show_.size() > 0)
    throw InputError("--hide and --show cannot cut a ribbon or a tube. Use --select");
}

bool AtomFilter::involves(bool (*sort)(Property), Property coloring) const {
  return sort(coloring) || std::ranges::any_of(hide_, sort, &Condition::property) ||
         std::ranges::any_of(show_, sort, &Condition::property);
}

std::vector<bool> AtomFilter::shown_atoms(AtomProperties& properties, Property coloring) const {
  std::vector<bool> shown(properties.frame()->positions.size(), show_.empty());
  const auto mark = [&](const Condition& condition, bool flag) {
    const std::vector<double>& values = properties.values(condition.property);
    for (std::size_t atom = 0; atom < shown.size(); ++atom) {
      if (condition.holds(values[atom])) shown[atom] = flag;
    }
  };
  for (const Condition& condition : show_) mark(condition, true);
  for (const Condition& condition : hide_) mark(condition, false);
  if (coloring == Property::defects && hide_.empty() && show_.empty())
    mark(parse("lattice", "--hide"), false);
  return shown;
}

bool AtomFilter::shows_vacancies() const {
  const auto names_them = [](const Condition& condition) {
    return condition.property == Property::defects &&
           condition.holds(static_cast<double>(Defect::vacancy));
  };
  return (show_.empty() || std::ranges::any_of(show_, names_them)) &&
         std::ranges::none_of(hide_, names_them);
}

}  // namespace lockstep
