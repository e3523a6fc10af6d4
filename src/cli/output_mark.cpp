#include "cli/output_mark.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "formats/file.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

using namespace std::string_view_literals;

// In a PNG the mark is a text chunk, with its length and its CRC, after the header's chunk.
constexpr std::string_view png_mark = "\0\0\0\x11tEXtSoftware\0Lockstep\x29\x0b\x2d\x71"sv;
constexpr std::size_t png_header_bytes = 33;
constexpr std::size_t dcd_title_offset = 100;
// In XML and HTML the mark is the second line.
constexpr std::string_view markup_mark = "<!-- Written by Lockstep -->\n";
// In a PDF the mark is a comment before the last lines, so that no offset changes.
constexpr std::string_view pdf_mark = "% Written by Lockstep\n";
// In an MP4 the mark is a box of free space at the end. In a GIF it is a comment extension before
// the trailer.
constexpr std::string_view mp4_mark = "\0\0\0\033freeWritten by Lockstep"sv;
constexpr std::string_view gif_mark = "\x21\xfe\x13Written by Lockstep\0;"sv;

/// The first line of each table of `analyze` begins with some columns, and has a further one.
bool is_analysis_header(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 22> tables = {{
      {"r,g,coordination", ""},
      {"q,s,wave_vectors", ""},
      {"time,msd,relative,", "msd_x"},
      {"time,vacf,normalized,integral,frequency,spectrum", ""},
      {"step,time,fcc,hcp,bcc,other", ""},
      {"time,viscosity,viscosity_error,correlation", ""},
      {"time,conductivity,conductivity_error,correlation", ""},
      {"image,distance,energy,potential", ""},
      {"i,j,c,c_error", ""},
      {"centrosymmetry,fraction,fraction_above", ""},
      {"step,time,vacancies,interstitials,antisites", ""},
      {"step,time,defect,species,atom,x,y,z", ""},
      {"", "thermo_row"},
      {"column,mean,error,deviation,correlation_time,independent_samples,", "verdict"},
      {"step,time,rmsd", ""},
      {"atom,", "b_factor"},
      {"resname,resid,chain,rmsf,b_factor", ""},
      {"step,time,gyration,gyration_1,gyration_2,gyration_3", ""},
      {"step,time,hbonds", ""},
      {"donor,hydrogen,acceptor,occupancy,distance,angle,donor_name,acceptor_name", ""},
      {"", "pooled_runs"},
      {"", "free_energy_error"},
  }};
  const std::vector<std::string_view> columns = split(line, ",");
  const auto has = [&](std::string_view column) { return std::ranges::count(columns, column) > 0; };
  const bool profile = line.find_first_of("xyz") == 0 && line.substr(1).starts_with(",density,") &&
                       line.ends_with(",slab_volume");
  return profile || std::ranges::any_of(tables, [&](const auto& table) {
           return line.starts_with(table.first) && (table.second.empty() || has(table.second));
         });
}

/// Returns fewer bytes if the file ends or cannot be read.
std::string bytes_at(const std::filesystem::path& path, u64 offset, std::size_t count) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

}  // namespace

std::string marked(std::string bytes) {
  if (bytes.starts_with("\x89PNG")) return bytes.insert(png_header_bytes, png_mark);
  if (bytes.starts_with("%PDF")) return bytes.insert(bytes.rfind("startxref"), pdf_mark);
  return bytes.insert(bytes.find('\n') + 1, markup_mark);
}

void mark_movie(const std::filesystem::path& path, bool gif) {
  const File file(path);
  file.write(file.size() - (gif ? 1 : 0), std::as_bytes(std::span(gif ? gif_mark : mp4_mark)));
}

bool is_earlier_output(const std::filesystem::path& path) {
  std::error_code absent;
  const u64 size = std::filesystem::file_size(path, absent);
  if (absent) return false;
  const std::string head = bytes_at(path, 0, 1 << 16);
  const std::string tail = bytes_at(path, size - std::min<u64>(size, 64), 64);
  const auto from = [&](std::size_t offset) {
    return std::string_view(head).substr(std::min(offset, head.size()));
  };
  const std::string_view first_line = from(0).substr(0, head.find('\n'));
  const std::string_view rest = from(first_line.size() + 1);
  return first_line.starts_with(marks::pdb) || first_line.starts_with(marks::xvg) ||
         (first_line == "ITEM: TIMESTEP" &&
          rest.substr(0, 64).find(marks::dump) != std::string::npos) ||
         first_line.starts_with(marks::lammps) || from(dcd_title_offset).starts_with(marks::dcd) ||
         rest.substr(0, rest.find('\n') + 1).ends_with(marks::xyz) ||
         from(png_header_bytes).starts_with(png_mark) || rest.starts_with(markup_mark) ||
         (head.starts_with("%PDF") && tail.find(pdf_mark) != std::string::npos) ||
         tail.ends_with(mp4_mark) || tail.ends_with(gif_mark) || is_analysis_header(first_line);
}

}  // namespace lockstep
