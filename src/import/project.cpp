#include "import/project.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "deck/system/structure_formats.hpp"
#include "forces/coulomb/coulomb_potential.hpp"
#include "formats/molecule_files.hpp"
#include "formats/text.hpp"
#include "import/amber/amber_input.hpp"
#include "import/gromacs/mdp.hpp"
#include "import/usual_protocol.hpp"

namespace lockstep::import {
namespace {

namespace fs = std::filesystem;

bool is_structure(const fs::path& path) {
  Node section, file;
  section.kind = Node::Kind::map;
  file.text = path;
  section.set("file", file);
  return structure_format_of(section) != nullptr;
}

void set_once(fs::path& place, const fs::path& path, std::string_view kind) {
  if (!place.empty())
    throw InputError(fmt::format("'{}' and '{}' are both {}, and a deck takes one", place.string(),
                                 path.string(), kind));
  place = path;
}

void sort_file(Project& project, const fs::path& path) {
  const fs::path name =
      lowercase((path.extension() == ".gz" ? path.stem() : path.filename()).string());
  const auto is = [&](std::string_view extensions) {
    return std::ranges::count(split(extensions), name.extension().string()) > 0;
  };
  const std::string start = read_bytes(path, 4096);
  if (is(".mdp")) {
    project.mdp_files.push_back(path);
  } else if (is(".in .mdin") || name.string().starts_with("mdin")) {
    project.amber_inputs.push_back(path);
  } else if (is(".ndx")) {
    set_once(project.index, path, "index files");
  } else if (is(".top .prmtop .parm7 .psf") || name == "prmtop" ||
             (is(".xml") && start.find("<System") != std::string::npos)) {
    set_once(project.topology, path, "topologies");
  } else if (is(".prm .par .str .rtf")) {
    project.parameters.push_back(path);
  } else if (is(".tpr .cpt")) {
    throw LocatedError({path},
                       "GROMACS's binary files cannot be read. Give the gro, top and mdp files");
  } else if (is_structure(path)) {
    set_once(project.structure, path, "structures");
  } else if (!is(".itp")) {  // The topology includes those itself.
    throw LocatedError({path},
                       "this name does not say what the file is. import takes a structure, a "
                       "topology (top, prmtop, parm7, psf or xml), CHARMM's parameters, an index "
                       "(ndx), and mdp files or Amber's input files (in, mdin)");
  }
}

}  // namespace

Project::Project(const std::vector<std::string>& files, fs::path deck_folder)
    : folder(std::move(deck_folder)) {
  for (const std::string& file : files) sort_file(*this, file);
  if (structure.empty())
    throw InputError("import needs a structure, such as a gro, pdb or rst7 file");
  if (topology.empty())
    throw InputError("import needs a topology, such as a top, prmtop or psf file");
  if (!mdp_files.empty() && !amber_inputs.empty())
    throw InputError("import takes mdp files or Amber's input files, and not both");
  if (!index.empty() && mdp_files.empty()) throw InputError("an index file goes with mdp files");
}

std::string Project::in_deck(const fs::path& file) const {
  const fs::path own = fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
  const std::string relative =
      own.lexically_proximate(fs::weakly_canonical(fs::absolute(folder / ".")));
  return relative.starts_with("../../../") ? own.string() : relative;
}

Lines Project::system_lines() const {
  Lines lines = {{"file", yaml_scalar(in_deck(structure))},
                 {"topology", yaml_scalar(in_deck(topology))}};
  for (const auto& [key, paths] :
       {std::pair("parameters", parameters), std::pair("include", include_folders)}) {
    std::vector<std::string> names(paths.size());
    std::ranges::transform(paths, names.begin(),
                           [this](const fs::path& path) { return in_deck(path); });
    if (!names.empty()) lines.push_back({key, yaml_list(names)});
  }
  return lines;
}

Deck Project::read_system() const {
  Project here = *this;
  here.folder = ".";
  std::string text =
      "units: real\nforces: [{type: topology, cutoff: 1, truncation: shift, electrostatics: "
      "none}]\nsystem:\n";
  for (const Line& line : here.system_lines())
    text += fmt::format("  {}: {}\n", line.key, line.value);
  try {
    return parse_deck(text, {}, {}, {.any_box = true});
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "'{}' and '{}' cannot be read as a deck's system.file and system.topology{}:\n{}",
        structure.string(), topology.string(),
        parameters.empty() && is_psf(topology) ? ". Give import the prm and str files too" : "",
        error.what()));
  }
}

void require_box(const System& system, const Settings& settings, std::string_view key) {
  if (system.boundary.open != std::array<bool, 3>{})
    settings.refuse(key,
                    "this is periodic, but the structure has no box. Give one that has, such as a "
                    "PDB file with CRYST1");
}

std::string pme_keys(double cutoff, double rest, double spacing, std::array<i64, 3> mesh,
                     const Box& box) {
  double low = 0, high = 8;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (std::erfc(middle) > rest ? low : high) = middle;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double wanted = mesh[axis] > 0 ? static_cast<double>(mesh[axis])
                                         : std::ceil(norm(box.vectors()[axis]) / spacing - 1e-6);
    mesh[axis] = smooth_size(static_cast<u32>(std::clamp(wanted, 6.0, 1e6)));
  }
  return fmt::format("method: pme, alpha: {:.6g}, mesh: [{}]", low / cutoff, fmt::join(mesh, ", "));
}

void add_reference(DeckDraft& deck, const Project& project, std::string_view option) {
  if (std::ranges::count(deck.system, "reference", &Line::key) > 0) return;
  deck.system.push_back(
      {"reference", fmt::format("{{file: {}}}", yaml_scalar(project.in_deck(project.structure))),
       fmt::format(
           "Position restraints refer to this structure. If you gave {} another, name it here.",
           option)});
}

DeckText import_project(Project project) {
  const DeckDraft draft = !project.mdp_files.empty()      ? import_mdp_files(project)
                          : !project.amber_inputs.empty() ? import_amber_inputs(project)
                                                          : usual_protocol(project);
  return write_deck(draft);
}

}  // namespace lockstep::import
