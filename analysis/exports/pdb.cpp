#include <fmt/format.h>

#include <cctype>
#include <tuple>

#include "cli/output_mark.hpp"
#include "exports/columns.hpp"
#include "exports/exports.hpp"
#include "formats/file.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

constexpr u32 most_serial = 99999;

std::string fitted(double value, std::size_t width) { return fixed_field(value, width, 3); }

}  // namespace

std::string pdb_text(const Contents& contents, const Snapshot& frame) {
  std::string text = fmt::format("{}: step {}, time {:g}, {} units\n", marks::pdb, frame.step,
                                 frame.time, contents.units.name);
  if (has_lattice(contents, frame.cell)) {
    const auto [a, b, c, alpha, beta, gamma] = cell_parameters(frame.cell.box());
    text += fmt::format("CRYST1{}{}{}{:7.2f}{:7.2f}{:7.2f} P 1           1\n", fitted(a, 9),
                        fitted(b, 9), fitted(c, 9), degrees_of(alpha), degrees_of(beta),
                        degrees_of(gamma));
  }
  // The columns for a charge can hold only a formal charge.
  const bool ions =
      !contents.charges.empty() && std::ranges::all_of(contents.charges, [](double charge) {
        return charge == std::round(charge) && std::abs(charge) < 10;
      });
  const bool has_chains = std::ranges::any_of(
      contents.labels, [](const AtomLabel& label) { return label.chain != ' '; });
  warn_of_long_names(contents, 4, "a PDB file");
  const auto chain_of = [&](u32 atom) {
    return std::tie(contents.labels[atom].chain, contents.labels[atom].segment);
  };
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    if (!contents.labels.empty() && atom > 0 && chain_of(atom) != chain_of(atom - 1))
      text += "TER\n";
    const AtomLabel label = printable_label(contents, atom);
    std::string symbol(atomic_number(contents.element_of(atom)) ? contents.element_of(atom) : "");
    for (char& c : symbol) c = static_cast<char>(std::toupper(c));
    const Vec3 position = frame.positions[atom];
    const double charge = ions ? contents.charges[atom] : 0;
    // A residue's fourth letter takes the blank column before the chain, as in GROMACS and CHARMM.
    const std::string residue = fmt::format("{:>3.4}", label.residue);
    // The name of a one-letter element starts in the second column.
    text += fmt::format(
        "ATOM  {:5} {:<4.4} {:<4}{}{:4}{}   {}{}{}  1.00  0.00      {:<4.4}{:>2}{}\n",
        (atom + 1) % (most_serial + 1),
        label.name.size() < 4 && (symbol.size() == 1 || label.name.size() == 1) ? ' ' + label.name
                                                                                : label.name,
        residue, has_chains ? label.chain : 'A',
        label.residue_number % (label.residue_number < 0 ? 1000 : 10000), label.insertion,
        fitted(position.x, 8), fitted(position.y, 8), fitted(position.z, 8), label.segment, symbol,
        charge == 0 ? "" : fmt::format("{:.0f}{}", std::abs(charge), charge > 0 ? '+' : '-'));
  }
  for (const auto& [first, second] : contents.bonds) {
    if (contents.atoms() <= most_serial)
      text += fmt::format("CONECT{:5}{:5}\n", first + 1, second + 1);
  }
  return text + "END\n";
}

Written write_pdb(const Excerpt& excerpt, const std::filesystem::path& path) {
  excerpt.each_frame(0, [&](Snapshot& frame) {
    align(frame, any_tilt, !excerpt.unwrapped());
    write_file(path, pdb_text(excerpt.contents(), frame));
  });
  return {path};
}

}  // namespace lockstep
