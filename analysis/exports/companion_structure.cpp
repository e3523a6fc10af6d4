#include "exports/companion_structure.hpp"

#include <fmt/format.h>

#include <fstream>

#include "cli/output_mark.hpp"
#include "exports/exports.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

// This ends the first line. A DCD's companion keeps its released mark.
constexpr std::string_view companion_mark = ", for a trajectory";

std::string remark_start(const std::filesystem::path& trajectory) {
  return fmt::format("REMARK   1 The {} file has ", trajectory.extension().string());
}

std::string size_remark(const std::filesystem::path& trajectory) {
  std::error_code absent;
  return fmt::format("{}{} bytes", remark_start(trajectory), file_size(trajectory, absent));
}

/// Returns the remarks that begin the structure beside a trajectory, if it is a companion.
std::vector<std::string> companion_remarks(const std::filesystem::path& trajectory) {
  const std::filesystem::path path = CompanionStructure::path_for(trajectory);
  if (std::error_code absent; !is_regular_file(path, absent)) return {};
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line) && line.starts_with("REMARK");)
    lines.push_back(line);
  const bool marked = !lines.empty() && lines[0].starts_with(marks::pdb) &&
                      (lines[0].ends_with(marks::dcd_names) || lines[0].ends_with(companion_mark));
  return marked ? lines : std::vector<std::string>();
}

}  // namespace

CompanionStructure::CompanionStructure(std::filesystem::path trajectory)
    : trajectory_(std::move(trajectory)) {
  if (path_for(trajectory_) == trajectory_)
    throw InputError(fmt::format("'{}' is for the trajectory's atom names. Choose another name",
                                 trajectory_.string()));
}

void CompanionStructure::take_first(const Contents& contents, const Snapshot& frame) {
  if (text_.empty()) text_ = pdb_text(contents, frame);
}

std::filesystem::path CompanionStructure::write() {
  std::string remarks(trajectory_.extension() == ".dcd" ? marks::dcd_names : companion_mark);
  for (const std::string& line : companion_remarks(trajectory_)) {
    if (line.ends_with(" bytes") && !line.starts_with(remark_start(trajectory_)))
      remarks += '\n' + line;
  }
  remarks += '\n' + size_remark(trajectory_);
  write_file(path_for(trajectory_), text_.insert(text_.find('\n'), remarks));
  return path_for(trajectory_);
}

std::filesystem::path CompanionStructure::path_for(const std::filesystem::path& trajectory) {
  return std::filesystem::path(trajectory).replace_extension(".pdb");
}

// The user has not named this file, so it may not replace an export that was asked for.
void CompanionStructure::require_replaceable(const std::filesystem::path& trajectory) {
  if (!exists(path_for(trajectory)) || !companion_remarks(trajectory).empty()) return;
  throw InputError(
      fmt::format("the trajectory's atom names would replace '{}', which is an export of its own. "
                  "Choose another name, or give --overwrite",
                  path_for(trajectory).string()));
}

bool CompanionStructure::vouches_for(const std::filesystem::path& trajectory) {
  return std::ranges::count(companion_remarks(trajectory), size_remark(trajectory)) > 0;
}

}  // namespace lockstep
