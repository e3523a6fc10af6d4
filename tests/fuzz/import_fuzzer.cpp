// An mdp file or one of Amber's input files either gives a deck that is YAML, or is refused.
#include "import/project.hpp"
#include "schema/node.hpp"
#include "structure_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace lockstep;
  const std::string folder = LOCKSTEP_SOURCE_DIR "/tests/data/molecules/";
  const std::string path = file_with({data, size});
  import::Project project({folder + "beads.gro", folder + "beads.top"}, folder);
  const bool amber = std::string_view(data, size).find('&') != std::string_view::npos;
  (amber ? project.amber_inputs : project.mdp_files).emplace_back(path);
  std::string text;
  try {
    text = import::import_project(project).text;
  } catch (const InputError&) {
    return 0;
  }
  parse_yaml(text, "deck.yaml");
  return 0;
}
