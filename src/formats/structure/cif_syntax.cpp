#include "formats/structure/cif_syntax.hpp"

#include <gemmi/cif.hpp>

namespace lockstep {

std::vector<CifBlock> parse_cif(std::string_view text, const std::string& source) {
  namespace cif = gemmi::cif;
  const cif::Document document = cif::read_memory(text.data(), text.size(), source.c_str());
  std::vector<CifBlock> blocks;
  for (const cif::Block& block : document.blocks) {
    CifBlock& columns = blocks.emplace_back();
    for (const cif::Item& item : block.items) {
      if (item.type == cif::ItemType::Pair)
        columns[gemmi::to_lower(item.pair[0])] = {item.line_number, {cif::as_string(item.pair[1])}};
      if (item.type != cif::ItemType::Loop) continue;
      const std::size_t width = item.loop.tags.size();
      for (std::size_t first = 0; first < width; ++first) {
        CifColumn& column = columns[gemmi::to_lower(item.loop.tags[first])];
        column.line = item.line_number;
        for (std::size_t n = first; n < item.loop.values.size(); n += width)
          column.values.push_back(cif::as_string(item.loop.values[n]));
      }
    }
  }
  return blocks;
}

}  // namespace lockstep
