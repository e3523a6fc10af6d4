#include "formats/topology/psf_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>

#include "formats/molecule_files.hpp"
#include "formats/structure/file_text.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

constexpr const char* drude_refusal =
    "this is a topology of the Drude polarisable force field, which is not implemented";

std::optional<i64> whole_number(std::string_view word) {
  i64 value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

class PsfSectionReader {
 public:
  PsfSectionReader(const std::filesystem::path& path, std::size_t atoms)
      : source_(path.string()), reader_(path), most_atoms_(atoms) {}

  PsfSections read() {
    while (const std::optional<std::string> line = reader_.next()) read_line(*line);
    for (const char* name : {"NATOM", "NBOND", "NTHETA", "NPHI", "NIMPHI"}) {
      if (!sections_.contains(name))
        throw fault(fmt::format("the file ends with no section {}. Is it cut short?", name));
    }
    if (announces_maps_ && !sections_.contains("NCRTERM"))
      throw fault(
          "the first line says CMAP, but the file ends with no section NCRTERM. Is it cut short?");
    if (std::ssize(result_.atoms) != sections_.at("NATOM").counts[0])
      throw miscounted("NATOM", result_.atoms.size(), "atoms");
    result_.bonds = entries("NBOND", 2);
    result_.angles = entries("NTHETA", 3);
    result_.dihedrals = entries("NPHI", 4);
    result_.impropers = entries("NIMPHI", 4);
    result_.cross_terms = entries("NCRTERM", 8);
    read_exclusions();
    find_hosts();
    return std::move(result_);
  }

 private:
  struct Number {
    i64 value = 0;
    long line = 0;
  };
  struct Section {
    long line = 0;
    std::array<i64, 2> counts{};
    std::vector<Number> numbers;
  };

  LocatedError fault(const std::string& what) const { return at(reader_.line_number(), what); }
  LocatedError at(long line, const std::string& what) const { return {{source_, line, 1}, what}; }
  LocatedError miscounted(const std::string& name, std::size_t found, const char* items) const {
    return at(sections_.at(name).line,
              fmt::format("the section {} has {} {}, which does not fit its count. Is the file cut "
                          "short?",
                          name, found, items));
  }

  void read_line(const std::string& line) {
    const std::vector<std::string_view> words = split(line);
    const std::size_t most = 4'000'000 + 500 * most_atoms_;
    values_ += 1 + words.size();
    if (values_ > most)
      throw fault(
          fmt::format("for the atoms of system.file, the limit of a psf is {} values", most));
    if (words.empty() || begins_section(line)) return;
    if (name_.empty()) {
      if (std::ranges::count(words, "DRUDE") > 0) throw fault(drude_refusal);
      announces_maps_ |= words[0] == "PSF" && std::ranges::count(words, "CMAP") > 0;
    } else if (words[0].starts_with('!')) {
      return;
    } else if (name_ == "NATOM") {
      read_atom(words);
    } else if (name_ == "NUMLP" && std::ssize(result_.lone_pairs) < sections_[name_].counts[0]) {
      read_lone_pair(words);
    } else if (!is_unused(name_)) {
      for (const std::string_view word : words)
        sections_[name_].numbers.push_back({integer(word), reader_.line_number()});
    }
  }

  /// Donors, acceptors, charge groups and molecules have no part in the energy.
  static bool is_unused(std::string_view name) {
    return std::ranges::count(split("NTITLE NDON NACC NGRP MOLNT"), name) > 0;
  }

  /// A heading has one or two counts, and then the name after an exclamation mark.
  bool begins_section(std::string_view line) {
    const std::size_t mark = line.find('!');
    if (mark == std::string_view::npos) return false;
    const std::vector<std::string_view> counts = split(line.substr(0, mark));
    const std::vector<std::string_view> names = split(line.substr(mark + 1), " \t:,");
    if (counts.empty() || counts.size() > 2 || names.empty() ||
        !std::ranges::all_of(counts, [](auto word) { return whole_number(word) >= 0; }))
      return false;
    name_ = uppercase(names[0]);
    const Section section = {reader_.line_number(),
                             {integer(counts[0]), counts.size() == 2 ? integer(counts[1]) : 0}};
    if (sections_.size() > 100 || !sections_.emplace(name_, section).second)
      throw fault(fmt::format("there is a second section {:.40}, or over 100 in all", name_));
    if (name_ == "NATOM" && section.counts[0] != static_cast<i64>(most_atoms_))
      throw fault(fmt::format("the topology has {} atoms, and system.file has {}",
                              section.counts[0], most_atoms_));
    if (name_ == "NGRP" && section.counts[1] > 0) throw fault("ST2 water is not implemented");
    const bool used =
        std::ranges::count(split("NATOM NBOND NTHETA NPHI NIMPHI NNB NUMLP NCRTERM"), name_) > 0;
    if (!used && !is_unused(name_) && section.counts[0] > 0)
      throw fault(name_ == "NUMANISO"
                      ? drude_refusal
                      : fmt::format("the section {:.40} is not implemented", name_));
    return true;
  }

  i64 integer(std::string_view word) const {
    const std::optional<i64> value = whole_number(word);
    if (!value || *value > 1'000'000'000'000 || *value < -1'000'000'000'000)
      throw fault(fmt::format("'{:.40}' is not a whole number in range", word));
    return *value;
  }

  double real(std::string_view word) const {
    if (const std::optional<double> value = parse_number(word)) return *value;
    throw fault(fmt::format("'{:.40}' is not a number", word));
  }

  /// Programs disagree on the widths of the columns, but all keep a space between them.
  void read_atom(std::vector<std::string_view> words) {
    // Where the segment is blank, the charge comes in the place of the type.
    if (words.size() > 6 && words[5].find('.') != std::string_view::npos && parse_number(words[5]))
      words.insert(words.begin() + 1, "");
    if (words.size() < 8)
      throw fault(
          "an atom must have a number, a segment, a residue's number and name, a name, a type, a "
          "charge and a mass");
    if (integer(words[0]) != std::ssize(result_.atoms) + 1)
      throw fault(fmt::format("this must be atom {}, since the other sections count them in order",
                              result_.atoms.size() + 1));
    PsfSections::AtomRow atom = {{std::string(words[4]), std::string(words[3])},
                                 uppercase(words[5]),
                                 real(words[6]),
                                 real(words[7]),
                                 reader_.line_number()};
    atom.label.segment = words[1];
    if (!set_charmm_residue(atom.label, words[2]))
      throw fault(fmt::format("'{:.40}' is not the number of a residue", words[2]));
    if (atom.type.starts_with("DRUD")) throw fault(drude_refusal);
    if (words.size() > 8 && whole_number(words[8]) > 0)
      throw fault(
          "this atom is marked as fixed. Write 0 after its mass, and use 'freeze' in the stages");
    result_.atoms.push_back(std::move(atom));
  }

  void read_lone_pair(const std::vector<std::string_view>& words) {
    if (words.size() != 6 || (words[2] != "F" && words[2] != "T"))
      throw fault(
          "a lone pair must have a count of hosts, a pointer, F or T, a distance and two angles");
    host_ranges_.push_back({integer(words[1]), integer(words[0])});
    result_.lone_pairs.push_back({.weighted = words[2] == "T",
                                  .distance = real(words[3]),
                                  .angle = real(words[4]),
                                  .dihedral = real(words[5]),
                                  .line = reader_.line_number()});
  }

  u32 id_of(const Number& number) const {
    if (number.value < 1 || number.value > std::ssize(result_.atoms))
      throw at(number.line, fmt::format("there is no atom {}", number.value));
    return static_cast<u32>(number.value - 1);
  }

  std::vector<PsfSections::Entry> entries(const std::string& name, std::size_t width) {
    const Section& section = sections_[name];
    if (section.numbers.size() != width * static_cast<std::size_t>(section.counts[0]))
      throw miscounted(name, section.numbers.size(), "numbers");
    std::vector<PsfSections::Entry> all(section.numbers.size() / width);
    for (std::size_t n = 0; n < section.numbers.size(); ++n) {
      all[n / width].ids[n % width] = id_of(section.numbers[n]);
      all[n / width].line = section.numbers[n].line;
    }
    return all;
  }

  /// The excluded atoms come first, and then for each atom where its own end in that list.
  void read_exclusions() {
    const Section& section = sections_["NNB"];
    const auto count = static_cast<std::size_t>(section.counts[0]);
    if (count == 0) return;
    if (section.numbers.size() != count + result_.atoms.size() ||
        section.numbers.back().value != section.counts[0])
      throw miscounted("NNB", section.numbers.size(), "numbers");
    i64 next = 0;
    for (u32 id = 0; id < result_.atoms.size(); ++id) {
      const Number& end = section.numbers[count + id];
      if (end.value < next || end.value > section.counts[0])
        throw at(end.line, "the pointers of NNB must rise from 0 to its count");
      for (; next < end.value; ++next)
        result_.exclusions.push_back(
            link_of(id, id_of(section.numbers[static_cast<std::size_t>(next)])));
    }
  }

  void find_hosts() {
    const Section& section = sections_["NUMLP"];
    if (std::ssize(result_.lone_pairs) != section.counts[0] ||
        std::ssize(section.numbers) != section.counts[1])
      throw miscounted("NUMLP", section.numbers.size(), "numbers of atoms");
    for (std::size_t n = 0; n < host_ranges_.size(); ++n) {
      PsfSections::LonePair& pair = result_.lone_pairs[n];
      const auto [pointer, hosts] = host_ranges_[n];
      if (pointer < 1 || hosts < 1 || hosts > 100 || pointer + hosts > section.counts[1])
        throw at(pair.line, "the hosts of this lone pair are not in the list below");
      const auto own = std::span(section.numbers).subspan(static_cast<std::size_t>(pointer) - 1);
      pair.atom = id_of(own[0]);
      for (const Number& host : own.subspan(1, static_cast<std::size_t>(hosts)))
        pair.hosts.push_back(id_of(host));
    }
  }

  std::string source_;
  LineReader reader_;
  std::size_t most_atoms_;
  std::size_t values_ = 0;
  bool announces_maps_ = false;
  std::string name_;  ///< Of the section that is being read.
  std::map<std::string, Section> sections_;
  std::vector<std::array<i64, 2>> host_ranges_;
  PsfSections result_;
};

}  // namespace

PsfSections read_psf_sections(const std::filesystem::path& path, std::size_t atoms) {
  return PsfSectionReader(path, atoms).read();
}

bool set_charmm_residue(AtomLabel& label, std::string_view number) {
  const auto is_letter = [](char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; };
  if (!number.empty() && is_letter(number.back())) {
    label.insertion = number.back();
    number.remove_suffix(1);
  }
  // CHARMM-GUI names the segment of chain A PROA, DNAA or RNAA.
  const std::string& segment = label.segment;
  const bool polymer = segment.size() == 4 &&
                       std::ranges::count(split("PRO DNA RNA"), segment.substr(0, 3)) > 0 &&
                       segment != "PROT";
  if (segment.size() == 1 || (polymer && is_letter(segment.back()))) label.chain = segment.back();
  const std::optional<i64> value = whole_number(number);
  label.residue_number = static_cast<i32>(std::clamp<i64>(value.value_or(0), -(1 << 30), 1 << 30));
  return value.has_value();
}

bool is_psf(const std::filesystem::path& path) {
  const std::string line = first_filled_line(path);
  return !line.empty() && split(line)[0] == "PSF";
}

}  // namespace lockstep
