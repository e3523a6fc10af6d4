#include "io/deck/recorded.hpp"

#include "io/deck/forces_section.hpp"
#include "io/deck/validate.hpp"

namespace lockstep {
namespace {

template <class Read>
auto read_part(const std::string& text, const std::string& source, Read read) {
  Node deck = parse_yaml(text, source);
  validate_deck(deck);
  Problems problems;
  auto part = read(deck, problems);
  problems.throw_if_any();
  return part;
}

}  // namespace

RecordedProtocol recorded_protocol(const std::string& text, const std::string& source) {
  return read_part(text, source, [](const Node& deck, Problems& problems) {
    RecordedProtocol protocol{unit_system(deck["units"].text)};
    protocol.stages = read_stages(deck, problems);
    for (const char* key : {"file", "topology"}) {
      if (const Node* file = deck["system"].find(key)) protocol.files.push_back(file->text);
    }
    for (const std::string& file : files_of(deck["forces"])) protocol.files.push_back(file);
    return protocol;
  });
}

ForceField recorded_forces(const std::string& text, const std::string& source,
                           const System& system) {
  return read_part(text, source, [&](const Node& deck, Problems&) {
    return read_plain_forces(deck["forces"], system.species);
  });
}

}  // namespace lockstep
