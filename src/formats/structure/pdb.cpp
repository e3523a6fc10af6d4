#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/structure/column_reader.hpp"
#include "formats/structure/conformers.hpp"
#include "formats/structure/file_text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

/// The atoms of a MODEL, or those before an END.
struct PdbFrame {
  Coordinates atoms;
  bool is_model = false;
  std::string first_atom;  ///< Its serial number, name, residue and chain.
  ResidueCounter residues{10'000};
  Conformers conformers;

  void add(const ColumnReader& file) {
    if (atoms.labels.empty()) first_atom = file.text(6, 21);
    // Old files have the number of the line where the element now is.
    std::string symbol = element_spelling(file.text(76, 2));
    if (symbol.find_first_of("0123456789") != std::string::npos) symbol.clear();
    const Vec3 position = file.vector(30, 8);
    AtomLabel label{file.text(12, 4), file.text(17, 4), 0,
                    static_cast<u32>(atomic_number(symbol).value_or(0))};
    // CHARMM writes a fifth digit in the place of the insertion code.
    const bool five_digits = std::isdigit(static_cast<unsigned char>(file.line[26])) != 0;
    label.residue_number = residues.number_of(file.text(22, five_digits ? 5 : 4), label);
    label.chain = file.line[21];
    label.segment = file.text(72, 4);
    label.insertion = five_digits ? ' ' : file.line[26];
    const std::string place = fmt::format("{} {} {}{}", file.line[21], label.segment,
                                          label.residue_number, file.line[26]);
    if (!conformers.keeps(place, label, file.text(16, 1))) return;
    atoms.positions.push_back(position);
    atoms.species.push_back(symbol.empty() ? label.name : symbol);
    atoms.labels.push_back(std::move(label));
  }
};

class PdbReader {
 public:
  PdbReader(const std::filesystem::path& path, std::optional<u64> wanted, Problems& problems)
      : path_(path), file_(path), wanted_(wanted), problems_(problems) {}

  Coordinates read() {
    while (count_ <= wanted_.value_or(~u64{0}) && file_.next()) read_record();
    const bool finished = wanted_ && count_ > *wanted_;
    if (!finished && in_model_ && !(frame_ && same_atoms(last_.atoms, frame_->atoms))) {
      problems_.object(file_.where(),
                       "the file is cut short: its last MODEL has no ENDMDL. Set system.frame to "
                       "an earlier one, or add the ENDMDL if no atom is missing");
      if (frame_) last_ = {};  // That its atoms are fewer needs no second message.
    }
    end_frame();
    require_frame(path_, count_, wanted_);
    if (other_atoms_ && !wanted_)
      problems_.object(*other_atoms_,
                       "the part that ends here has other atoms than the one before, so they are "
                       "not frames of one system. To join them, remove the END or ENDMDL and MODEL "
                       "lines between them. To choose one, set system.frame");
    return std::move(last_.atoms);
  }

 private:
  void read_record() {
    const std::string record(trimmed(trimmed(file_.line).substr(0, 6)));
    if (record.starts_with("ATOM") || record == "HETATM") {
      read_atom();
    } else if (record == "CRYST1") {
      const Vec3 lengths = file_.vector(6, 9);
      // A structure with no cell has a unit cube there.
      box_ = std::nullopt;
      if (norm(lengths) >= 1.8)
        box_ = located(file_.where(), [&] { return cell_from(lengths, file_.vector(33, 7)); });
      if (frame_ && !frame_->atoms.box) frame_->atoms.box = box_;
    } else if (record == "MODEL" || record == "ENDMDL" || record == "END") {
      end_frame();
      in_model_ = record == "MODEL";
    } else if (!record.empty() && std::isprint(static_cast<unsigned char>(record[0])) == 0 &&
               (file_.line.find("ATOM") < 12 || file_.line.find("HETATM") < 12)) {
      problems_.object(file_.where(), "an invisible character comes before this atom. Remove it");
    } else if (file_.unended() && !record.empty() &&
               (std::string_view("ATOM").starts_with(record) ||
                std::string_view("HETATM").starts_with(record))) {
      problems_.object(file_.where(), "the file is cut short within this line");
    }
  }

  void read_atom() {
    if (++lines_of_frame_ % (1 << 16) == 0)
      require_room_in(path_, file_.where(), static_cast<double>(lines_of_frame_));
    if (!frame_) frame_ = {.atoms = {.box = box_}, .is_model = in_model_};
    frame_->add(file_);
    // The last columns of an element or a charge may be blank.
    const std::size_t length = file_.line.size();
    if (file_.unended() && length < std::min<std::size_t>(shortest_atom_line_, 78) &&
        lines_of_frame_ > 1)
      problems_.object(file_.where(),
                       "the file is cut short within this line. If the line is whole, end it");
    shortest_atom_line_ = std::min(shortest_atom_line_, length);
  }

  void end_frame() {
    if (!frame_) return;
    // Parts that are not models may be copies of one molecule, in other chains.
    if (!last_.atoms.labels.empty() &&
        !(same_atoms(last_.atoms, frame_->atoms) &&
          (frame_->is_model || frame_->first_atom == last_.first_atom)))
      other_atoms_ = file_.where();
    last_ = std::move(*frame_);
    frame_.reset();
    lines_of_frame_ = 0;
    ++count_;
  }

  std::filesystem::path path_;
  ColumnReader file_;
  std::optional<u64> wanted_;
  Problems& problems_;
  std::optional<Mat3> box_;
  bool in_model_ = false;
  std::optional<PdbFrame> frame_;  ///< From its first atom to its end.
  PdbFrame last_;
  u64 count_ = 0;
  u64 lines_of_frame_ = 0;
  std::size_t shortest_atom_line_ = std::string::npos;
  std::optional<Location> other_atoms_;
};

}  // namespace

Coordinates read_pdb(const std::filesystem::path& path, std::optional<u64> frame,
                     Problems& problems) {
  return PdbReader(path, frame, problems).read();
}

}  // namespace lockstep
