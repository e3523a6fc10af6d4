#include "formats/structure/cif_file.hpp"

#include <fmt/format.h>

#include "formats/problems.hpp"
#include "formats/structure/file_text.hpp"
#include "formats/text.hpp"

namespace lockstep {

std::vector<CifBlock> read_cif_blocks(const std::filesystem::path& path) {
  const std::string bytes = read_unpacked(path, 20);
  const std::size_t mark = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0;
  try {
    return parse_cif(std::string_view(bytes).substr(mark), path.string());
  } catch (const std::runtime_error& error) {
    throw LocatedError({}, fmt::format("{:.400}. The file is damaged or cut short", error.what()));
  }
}

double cif_number(const std::string& value) {
  if (const auto found = parse_number(value.substr(0, value.find('(')))) return *found;
  throw InputError(fmt::format("'{:.40}' is not a number", value));
}

}  // namespace lockstep
