#include "exports/columns.hpp"

#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

std::string fixed_field(double value, std::size_t width, int decimals, int fewest) {
  for (; decimals >= fewest; --decimals) {
    std::string text = fmt::format("{:#{}.{}f}", value, width, decimals);
    if (text.size() == width) return text;
  }
  throw InputError(fmt::format("the number {:g} does not fit this format's columns", value));
}

AtomLabel printable_label(const Contents& contents, u32 atom) {
  const std::string& species = contents.species[contents.species_of[atom]];
  AtomLabel label =
      contents.labels.empty()
          ? AtomLabel{species, species, static_cast<i32>(contents.number_of(atom) % 100000)}
          : contents.labels[atom];
  if (label.residue.empty()) label.residue = "MOL";
  for (std::string* word : {&label.name, &label.residue, &label.segment}) {
    for (char& c : *word) c = static_cast<unsigned char>(c) < 128 ? c : '?';
  }
  return label;
}

void warn_of_long_names(const Contents& contents, std::size_t letters, std::string_view file) {
  for (const AtomLabel& label : contents.labels) {
    const std::string& longer = label.name.size() > letters ? label.name : label.residue;
    if (longer.size() > letters)
      return warn(fmt::format("{} holds {} letters of a name, so those such as '{}' are cut short",
                              file, letters, longer));
  }
}

}  // namespace lockstep
