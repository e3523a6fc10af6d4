// PDBx, which is also called mmCIF.
#include <fmt/format.h>

#include <algorithm>

#include "formats/structure/cif_file.hpp"
#include "formats/structure/column_reader.hpp"
#include "formats/structure/conformers.hpp"
#include "formats/structure/file_text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

constexpr const char* pdbx_x_tag = "_atom_site.cartn_x";

class PdbxReader {
 public:
  PdbxReader(const std::filesystem::path& path, const CifBlock& block)
      : path_(path), block_(block) {}

  Coordinates read(std::optional<u64> wanted, Problems& problems) const {
    const CifColumn& first = block_.at(pdbx_x_tag);
    const Location where = {path_.string(), first.line, 1};
    require_room_in(path_, where, static_cast<double>(first.values.size()));
    std::vector<Model> models;
    std::map<std::string, std::size_t> numbers;
    for (std::size_t row = 0; row < first.values.size(); ++row) {
      const std::size_t number =
          numbers.emplace(text("_atom_site.pdbx_pdb_model_num", row), models.size()).first->second;
      if (number == models.size()) models.emplace_back();
      try {
        add_atom(row, models[number]);
      } catch (const InputError& error) {
        throw LocatedError(where,
                           fmt::format("in row {} of this table, {}", row + 1, error.what()));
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
  struct Model {
    Coordinates atoms;
    Conformers conformers;
  };

  /// Is empty if the file has no such value.
  std::string text(const std::string& tag, std::size_t row) const {
    const auto found = block_.find(tag);
    return found != block_.end() && row < found->second.values.size() ? found->second.values[row]
                                                                      : "";
  }

  /// Returns the author's name for something, or else the archive's.
  std::string identifier(const std::string& what, std::size_t row) const {
    const std::string own = text("_atom_site.auth_" + what, row);
    return own.empty() ? text("_atom_site.label_" + what, row) : own;
  }

  void add_atom(std::size_t row, Model& to) const {
    const Vec3 position = {cif_number(text(pdbx_x_tag, row)),
                           cif_number(text("_atom_site.cartn_y", row)),
                           cif_number(text("_atom_site.cartn_z", row))};
    const std::string symbol = element_spelling(text("_atom_site.type_symbol", row));
    const std::string sequence = identifier("seq_id", row);
    const std::string code = text("_atom_site.pdbx_pdb_ins_code", row);
    AtomLabel label = {
        .name = identifier("atom_id", row),
        .residue = identifier("comp_id", row),
        .residue_number =
            sequence.empty() ? 0 : static_cast<i32>(std::clamp(cif_number(sequence), -1e9, 1e9)),
        .element = static_cast<u32>(atomic_number(symbol).value_or(0)),
        .insertion = code.empty() ? ' ' : code[0],
        .segment = identifier("asym_id", row)};
    if (label.segment.size() == 1) label.chain = label.segment[0];
    if (label.name.empty()) label.name = symbol;
    if (label.name.empty()) throw InputError("the atom has neither a name nor an element");
    if (!to.conformers.keeps(label.segment + ' ' + sequence + code, label,
                             text("_atom_site.label_alt_id", row)))
      return;
    to.atoms.positions.push_back(position);
    to.atoms.species.push_back(symbol.empty() ? label.name : symbol);
    to.atoms.labels.push_back(std::move(label));
  }

  std::optional<Mat3> box() const {
    if (text("_cell.length_a", 0).empty()) return std::nullopt;
    const auto length = [&](const std::string& axis) {
      return cif_number(text("_cell.length_" + axis, 0));
    };
    const auto angle = [&](const std::string& name) {
      const std::string value = text("_cell.angle_" + name, 0);
      return value.empty() ? 90 : cif_number(value);
    };
    return located({path_.string(), block_.at("_cell.length_a").line, 1},
                   [&]() -> std::optional<Mat3> {
                     const Vec3 lengths = {length("a"), length("b"), length("c")};
                     // A structure with no cell has a unit cube there.
                     if (norm(lengths) < 1.8) return std::nullopt;
                     return cell_from(lengths, {angle("alpha"), angle("beta"), angle("gamma")});
                   });
  }

  const std::filesystem::path& path_;
  const CifBlock& block_;
};

}  // namespace

Coordinates read_pdbx(const std::filesystem::path& path, std::optional<u64> frame,
                      Problems& problems) {
  const std::vector<CifBlock> blocks = read_cif_blocks(path);
  const CifBlock* chosen = nullptr;
  for (const CifBlock& block : blocks) {
    if (!block.contains(pdbx_x_tag)) continue;
    if (chosen != nullptr)
      throw LocatedError({path.string(), block.at(pdbx_x_tag).line, 1},
                         "an earlier data block has atoms too. Keep only one");
    chosen = &block;
  }
  if (chosen != nullptr) return PdbxReader(path, *chosen).read(frame, problems);
  throw LocatedError({path.string()},
                     "this file has no atoms, which PDBx lists under _atom_site.Cartn_x, and the "
                     "CIF of a crystal under _atom_site_fract_x");
}

}  // namespace lockstep
