#include "formats/structure/extended_xyz.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/problems.hpp"
#include "formats/structure/xyz_header.hpp"
#include "formats/text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

struct XyzLine {
  std::string text;
  long number = 0;
};

struct FrameText {
  XyzLine header;
  std::vector<XyzLine> atoms;
  bool unended = false;
};

/// The next line that is not blank or a comment, without a comment at its end.
std::optional<XyzLine> next_content(LineReader& reader) {
  while (std::optional<std::string> line = reader.next()) {
    line->erase(std::min(line->size(), std::min((' ' + *line).find(" #"), line->find("\t#"))));
    if (!trimmed(*line).empty()) return XyzLine{*std::move(line), reader.line_number()};
  }
  return std::nullopt;
}

std::optional<FrameText> next_frame(LineReader& reader) {
  const std::string& name = reader.name();
  const bool first = reader.line_number() == 0;
  const std::optional<XyzLine> opening = next_content(reader);
  if (!opening) return std::nullopt;
  const double count = parse_number(trimmed(opening->text)).value_or(0);
  if (count < 1 || count != std::floor(count) || count > most_atoms) {
    throw LocatedError(
        {name, opening->number, 1},
        fmt::format("a frame starts with its number of atoms, from 1 to {}, not with '{:.40}'{}",
                    most_atoms, opening->text,
                    first ? "" : ". Does the frame before it have more atoms than it says?"));
  }
  FrameText frame{{reader.next().value_or(""), reader.line_number()}, {}};
  while (static_cast<double>(frame.atoms.size()) < count) {
    std::optional<XyzLine> line = next_content(reader);
    if (!line) {
      throw FrameCutShort(
          {name, reader.line_number(), 1},
          fmt::format("the file ends after {} of the {} atoms that line {} announces",
                      frame.atoms.size(), count, opening->number));
    }
    frame.atoms.push_back(*std::move(line));
    // Not at once, since the count may be a slip.
    if (frame.atoms.size() == 1 << 20) require_room_for_atoms(count);
  }
  frame.unended = reader.unended();
  return frame;
}

FrameText find_frame(const std::filesystem::path& path, std::optional<u64> wanted) {
  LineReader reader(path);
  FrameText last;
  u64 count = 0;
  while (std::optional<FrameText> frame = next_frame(reader)) {
    last = *std::move(frame);
    if (wanted == count++) return last;
  }
  if (count == 0) throw LocatedError({path.string(), 1, 1}, "the file is empty");
  if (wanted)
    throw InputError(fmt::format("there is no frame {}: '{}' has {}, and they count from 0",
                                 *wanted, path.string(), count));
  return last;
}

System empty_system(const XyzHeader& header, const FrameRequest& request) {
  Boundary boundary{.open = request.open.value_or(header.open)};
  if (request.for_analysis && !header.lattice) boundary.open = {true, true, true};
  boundary.flat = header.flat && !request.open;
  boundary.open[2] |= request.flat || boundary.flat;
  if (header.lattice && request.box)
    throw InputError("the file has a Lattice, so system.box must be left out");
  if (!header.lattice && !request.box && boundary.open != std::array{true, true, true}) {
    throw InputError(
        "this line has no Lattice=\"...\", so the deck must give a box: add box: [x, y, z] to "
        "system, or periodic: [false, false, false]");
  }
  // ASE leaves the vector of an open axis zero. Any will do that is across the others.
  Mat3 vectors = header.lattice.value_or(request.box.value_or(Mat3{}));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!boundary.open[axis] || vectors[axis] != Vec3{}) continue;
    const Vec3 normal = cross(vectors[(axis + 1) % 3], vectors[(axis + 2) % 3]);
    vectors[axis] =
        normal != Vec3{} ? normal / norm(normal) : Box::orthogonal({1, 1, 1}).vectors()[axis];
    // A topology measures its bonds by nearest images before the box is fitted to the atoms.
    if (request.with_sites) vectors[axis] = 1024 * vectors[axis];
  }
  System system{Box(vectors), {}, {}, boundary};
  if (header.origin != Vec3{}) system.origin.corner = reciprocal_of(vectors) * header.origin;
  if (!(norm(system.origin.corner) < 0x1p30)) throw InputError("Origin is too far from zero");
  return system;
}

class AtomReader {
 public:
  AtomReader(const XyzHeader& header, const FrameRequest& request, std::string file)
      : header_(header),
        file_(std::move(file)),
        with_sites_(request.with_sites),
        for_analysis_(request.for_analysis),
        structure_{empty_system(header, request), mass_.has_value(), velocity_.has_value()} {
    if (!position_) throw InputError("Properties has no positions, pos:R:3");
    if (!name_ && !atomic_number_) throw InputError("Properties has no species, species:S:1");
  }

  void read(const XyzLine& line) {
    line_ = &line;
    words_ = split(line.text);
    if (words_.size() < header_.columns || (header_.declared && words_.size() > header_.columns)) {
      fail(0, fmt::format("an atom has {} columns, but this line has {}", header_.columns,
                          words_.size()));
    }
    const std::string name = species_name();
    Atom atom{.species = species_.emplace(name, species_.size()).first->second};
    if (species_.size() > most_species)
      fail(0, fmt::format("the limit is {} species", most_species));
    const double mass = mass_ ? number(*mass_) : element_mass(name).value_or(0);
    if (mass_ && !(mass == 0 && with_sites_) && !(mass >= lightest_mass && mass <= heaviest_mass))
      fail(*mass_, "a mass must be positive, from 1e-12 to 1e12");
    atom.mass = static_cast<float>(mass);
    atom.position = structure_.system.box.locate(vector(position_.value_or(0)));
    if (velocity_) structure_.system.set_velocity(atom, vector(*velocity_));
    if (momentum_) structure_.momenta.emplace_back(vector(*momentum_), mass);
    structure_.system.atoms.push_back(atom);
    if (charge_) structure_.charges.push_back(number(*charge_));
    if (force_) structure_.forces.push_back(vector(*force_));
    if (energy_) structure_.energies.push_back(number(*energy_));
    if (id_) add_id(*id_);
    if (residue_number_) add_label(*residue_number_);
    if (is_fixed()) ++structure_.fixed_atoms;
  }

  TextStructure finish() && {
    std::vector<u32> sorted_index(species_.size());
    for (const auto& [name, index] : species_) {
      sorted_index[index] = static_cast<u32>(structure_.system.species.size());
      structure_.system.species.push_back(name);
    }
    for (Atom& atom : structure_.system.atoms) atom.species = sorted_index[atom.species];
    if (for_analysis_) structure_.sort_by_id();
    std::vector<i64>& ids = structure_.system.origin.ids;
    structure_.shuffled = std::ranges::adjacent_find(ids, std::greater_equal()) != ids.end();
    if (structure_.shuffled || (!ids.empty() && (ids.front() < 1 || ids.back() == std::ssize(ids))))
      ids.clear();
    structure_.named_units = header_.units;
    structure_.has_box = header_.lattice.has_value();
    structure_.time = header_.time;
    if (const double step = header_.step.value_or(NAN);
        std::abs(step) < 0x1p62 && step == std::floor(step))
      structure_.step = static_cast<i64>(step);
    for (const char* name : {"vx", "velocity.x", "velocityx"}) {
      if (!velocity_ && !momentum_ && header_.properties.contains(name))
        structure_.stray_velocity = name;
    }
    return std::move(structure_);
  }

 private:
  [[noreturn]] void fail(std::size_t column, const std::string& message) const {
    throw LocatedError({file_, line_->number, words_[column].data() - line_->text.data() + 1},
                       message);
  }

  double number(std::size_t column) const {
    const std::optional<double> value = parse_number(words_[column]);
    if (!value) fail(column, fmt::format("'{}' is not a finite number", words_[column]));
    return *value;
  }

  Vec3 vector(std::size_t first) const {
    return {number(first), number(first + 1), number(first + 2)};
  }

  /// Ids that are not whole numbers are names, and the atoms then count from 1.
  void add_id(std::size_t column) {
    const double id = parse_number(words_[column]).value_or(NAN);
    if (std::abs(id) < 0x1p53 && id == std::floor(id)) {
      structure_.system.origin.ids.push_back(static_cast<i64>(id));
    } else {
      structure_.system.origin.ids.clear();
      id_.reset();
    }
  }

  void add_label(std::size_t residue_number) {
    const auto word = [&](std::optional<std::size_t> column) {
      return std::string(column ? words_[*column] : "");
    };
    structure_.labels.push_back(
        {word(atom_name_), word(residue_),
         static_cast<i32>(std::clamp(number(residue_number), -0x1p30, 0x1p30))});
  }

  bool is_fixed() const {
    for (const char* name : {"move_mask", "selective_dynamics"}) {
      const auto mask = header_.properties.find(name);
      for (std::size_t n = 0; mask != header_.properties.end() && n < mask->second.count; ++n) {
        if (words_[mask->second.first + n].find_first_of("Ff0") == 0) return true;
      }
    }
    return false;
  }

  /// Other programs give these names to columns of other shapes too, which are then skipped.
  std::optional<std::size_t> shaped(std::initializer_list<const char*> names,
                                    std::size_t count) const {
    for (const char* name : names) {
      const auto property = header_.properties.find(name);
      if (property != header_.properties.end() && property->second.count == count)
        return property->second.first;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> scalar(std::initializer_list<const char*> names) const {
    return shaped(names, 1);
  }

  std::string species_name() const {
    if (name_) {
      const std::vector<std::string_view> unquoted = split(words_[*name_], "\"");
      if (unquoted.size() != 1 || unquoted[0] == "default")
        fail(*name_, fmt::format("{} cannot name a species", words_[*name_]));
      return std::string(unquoted[0]);
    }
    const std::size_t column = atomic_number_.value_or(0);
    const auto symbol = element_symbol(std::lround(std::clamp(number(column), 0.0, 1e3)));
    if (!symbol) fail(column, fmt::format("'{}' is not an atomic number", words_[column]));
    return std::string(*symbol);
  }

  const XyzHeader& header_;
  std::string file_;
  bool with_sites_;
  bool for_analysis_;
  std::optional<std::size_t> name_ = header_.column({"species", "element", "symbols", "type"}, 1);
  std::optional<std::size_t> atomic_number_ = header_.column({"z", "numbers"}, 1);
  std::optional<std::size_t> position_ = header_.column({"pos", "position", "positions"}, 3);
  std::optional<std::size_t> velocity_ =
      header_.column({"vel", "velo", "velocity", "velocities"}, 3);
  std::optional<std::size_t> momentum_ = header_.column({"momenta"}, 3);
  std::optional<std::size_t> mass_ = header_.column({"mass", "masses"}, 1);
  std::optional<std::size_t> charge_ = scalar({"initial_charges", "charges", "charge", "q"});
  std::optional<std::size_t> id_ = scalar({"id"});
  std::optional<std::size_t> atom_name_ = scalar({"atomtypes"});
  std::optional<std::size_t> residue_ = scalar({"residuenames"});
  std::optional<std::size_t> residue_number_ = scalar({"residuenumbers"});
  std::optional<std::size_t> force_ = for_analysis_ ? shaped({"forces", "force"}, 3) : std::nullopt;
  std::optional<std::size_t> energy_ = for_analysis_ ? scalar({"energies"}) : std::nullopt;
  TextStructure structure_;
  std::map<std::string, u32> species_;
  const XyzLine* line_ = nullptr;
  std::vector<std::string_view> words_;
};

TextStructure parse_frame(const FrameText& frame, const std::string& name,
                          const FrameRequest& request) {
  long line_number = frame.header.number;
  try {
    const XyzHeader header(frame.header.text);
    AtomReader reader(header, request, name);
    for (const XyzLine& line : frame.atoms) {
      line_number = line.number;
      reader.read(line);
      if (request.first_atom_only) break;
    }
    TextStructure structure = std::move(reader).finish();
    if (frame.unended)
      structure.warnings.push_back(fmt::format(
          "line {} of the file has no end. If the file was cut short, its last number is wrong",
          line_number));
    return structure;
  } catch (const LocatedError&) {
    throw;
  } catch (const InputError& error) {
    throw LocatedError({name, line_number, 1}, error.what());
  }
}

}  // namespace

double ase_velocity_unit(const UnitSystem& units) {
  return units.reduced()
             ? 1
             : std::sqrt(units.convert(1, "eV", Dimension::energy) / units.energy_per_mv2);
}

bool TextStructure::apply_momenta(const UnitSystem& units) {
  bool same_masses = true;
  const double scale = ase_velocity_unit(units);
  for (std::size_t id = 0; id < momenta.size(); ++id) {
    const auto& [momentum, mass] = momenta[id];
    if (system.atoms[id].mass == 0) continue;
    system.set_velocity(system.atoms[id],
                        scale / (mass > 0 ? mass : system.atoms[id].mass) * momentum);
    same_masses = same_masses && (mass == 0 || std::abs(system.atoms[id].mass / mass - 1) < 0.01);
  }
  return same_masses;
}

bool TextStructure::momenta_agree(const UnitSystem& units) const {
  double differences = 0;
  double squares = 0;
  const double scale = ase_velocity_unit(units);
  for (std::size_t id = 0; id < momenta.size(); ++id) {
    const auto& [momentum, mass] = momenta[id];
    const Atom& atom = system.atoms[id];
    const Vec3 difference =
        (mass > 0 ? mass : atom.mass) / scale * system.velocity_of(atom) - momentum;
    differences += dot(difference, difference);
    squares += dot(momentum, momentum);
  }
  return differences <= 1e-4 * squares;
}

TextStructure read_extended_xyz(const std::filesystem::path& path, const FrameRequest& request) {
  return parse_frame(find_frame(path, request.frame), path.string(), request);
}

std::optional<TextStructure> next_xyz_frame(LineReader& reader, const FrameRequest& request) {
  const std::optional<FrameText> frame = next_frame(reader);
  if (!frame) return std::nullopt;
  if (frame->unended && request.for_analysis &&
      split(frame->atoms.back().text).size() < split(frame->atoms.front().text).size())
    throw FrameCutShort({reader.name(), reader.line_number(), 1}, "the file ends within this line");
  return parse_frame(*frame, reader.name(), request);
}

}  // namespace lockstep
