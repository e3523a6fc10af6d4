// PDBx, which is also called mmCIF. gemmi parses the syntax.
#include <fmt/format.h>

#include <gemmi/cif.hpp>

#include "formats/structure/column_reader.hpp"
#include "formats/structure/conformers.hpp"
#include "formats/structure/file_text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

namespace cif = gemmi::cif;

cif::Document parse_cif(const std::filesystem::path& path) {
  const std::string bytes = read_unpacked(path, 20);
  const std::size_t mark = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0;
  try {
    return cif::read_memory(bytes.data() + mark, bytes.size() - mark, path.c_str());
  } catch (const std::runtime_error& error) {
    // The message begins with the file and the line.
    throw LocatedError({}, fmt::format("{:.400}. The file is damaged or cut short", error.what()));
  }
}

class PdbxReader {
 public:
  PdbxReader(const std::filesystem::path& path, cif::Block& block) : path_(path), block_(block) {}

  Coordinates read(std::optional<u64> wanted, Problems& problems) {
    cif::Table table = block_.find(
        "_atom_site.",
        {"Cartn_x", "Cartn_y", "Cartn_z", "?auth_atom_id", "?label_atom_id", "?auth_comp_id",
         "?label_comp_id", "?auth_seq_id", "?label_seq_id", "?auth_asym_id", "?label_asym_id",
         "?type_symbol", "?pdbx_PDB_ins_code", "?label_alt_id", "?pdbx_PDB_model_num"});
    const Location where = place_of("_atom_site.Cartn_x");
    require_room_in(path_, where, static_cast<double>(table.length()));
    std::vector<Model> models;
    std::map<std::string, std::size_t> numbers;
    std::size_t count = 0;
    for (const cif::Table::Row& row : table) {
      const std::size_t number = numbers.emplace(text(row, model), models.size()).first->second;
      if (number == models.size()) models.emplace_back();
      ++count;
      try {
        add_atom(row, models[number]);
      } catch (const InputError& error) {
        throw LocatedError(where, fmt::format("in row {} of this table, {}", count, error.what()));
      }
    }
    require_frame(path_, models.size(), wanted);
    Coordinates& atoms = models[wanted.value_or(models.size() - 1)].atoms;
    if (!wanted && !same_atoms(models[0].atoms, atoms))
      problems.add(where,
                   "the last model has other atoms than the first. Is the file cut short? To "
                   "choose one, set system.frame");
    atoms.box = box();
    return std::move(atoms);
  }

 private:
  /// The author's name is in the first of two columns, and the archive's in the second.
  enum Column : std::size_t {
    name = 3,
    residue = 5,
    residue_number = 7,
    chain = 9,
    element = 11,
    insertion,
    location,
    model
  };
  struct Model {
    Coordinates atoms;
    Conformers conformers;
  };

  Location place_of(const std::string& tag) const {
    const cif::Item* item = block_.find_values(tag).item();
    return {path_.string(), item != nullptr ? std::max(item->line_number, 0) : 0, 1};
  }

  static std::string text(const cif::Table::Row& row, std::size_t column) {
    if (row.has2(column)) return cif::as_string(row[column]);
    return column < element && row.has2(column + 1) ? cif::as_string(row[column + 1]) : "";
  }

  /// A number can have its uncertainty after it, in brackets.
  static double number(const std::string& value) {
    const std::string plain = cif::as_string(value);
    if (const auto found = parse_number(plain.substr(0, plain.find('(')))) return *found;
    throw InputError(fmt::format("'{:.40}' is not a number", value));
  }

  static void add_atom(const cif::Table::Row& row, Model& to) {
    const Vec3 position = {number(row[0]), number(row[1]), number(row[2])};
    const std::string symbol = element_spelling(text(row, element));
    const std::string sequence = text(row, residue_number);
    const std::string code = text(row, insertion);
    AtomLabel label = {
        .name = text(row, name),
        .residue = text(row, residue),
        .residue_number =
            sequence.empty() ? 0 : static_cast<i32>(std::clamp(number(sequence), -1e9, 1e9)),
        .element = static_cast<u32>(atomic_number(symbol).value_or(0)),
        .insertion = code.empty() ? ' ' : code[0],
        .segment = text(row, chain)};
    if (label.segment.size() == 1) label.chain = label.segment[0];
    if (label.name.empty()) label.name = symbol;
    if (label.name.empty()) throw InputError("the atom has neither a name nor an element");
    if (!to.conformers.keeps(label.segment + ' ' + sequence + code, label, text(row, location)))
      return;
    to.atoms.positions.push_back(position);
    to.atoms.species.push_back(symbol.empty() ? label.name : symbol);
    to.atoms.labels.push_back(std::move(label));
  }

  std::optional<Mat3> box() const {
    cif::Table cell = block_.find("_cell.", {"length_a", "length_b", "length_c", "?angle_alpha",
                                             "?angle_beta", "?angle_gamma"});
    if (cell.length() == 0 || !cell[0].has2(0)) return std::nullopt;
    return located(place_of("_cell.length_a"), [&]() -> std::optional<Mat3> {
      const cif::Table::Row row = cell[0];
      const auto angle = [&](std::size_t n) { return row.has2(n) ? number(row[n]) : 90; };
      const Vec3 lengths = {number(row[0]), number(row[1]), number(row[2])};
      // A structure with no cell has a unit cube there.
      if (norm(lengths) < 1.8) return std::nullopt;
      return cell_from(lengths, {angle(3), angle(4), angle(5)});
    });
  }

  const std::filesystem::path& path_;
  cif::Block& block_;
};

}  // namespace

Coordinates read_pdbx(const std::filesystem::path& path, std::optional<u64> frame,
                      Problems& problems) {
  cif::Document document = parse_cif(path);
  cif::Block* chosen = nullptr;
  bool crystal = false;
  for (cif::Block& block : document.blocks) {
    crystal |= block.has_tag("_atom_site_fract_x") || block.has_tag("_atom_site.fract_x");
    if (!block.has_tag("_atom_site.Cartn_x")) continue;
    if (chosen != nullptr)
      throw LocatedError({path.string()}, "several of its data blocks have atoms. Keep only one");
    chosen = &block;
  }
  if (chosen != nullptr) return PdbxReader(path, *chosen).read(frame, problems);
  throw LocatedError({path.string()},
                     crystal ? "this is the CIF of a crystal, with fractional coordinates, and "
                               "only PDBx is implemented. Convert it to extended XYZ"
                             : "this file has no atoms, which PDBx lists under _atom_site.Cartn_x");
}

}  // namespace lockstep
