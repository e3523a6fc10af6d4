// What can be had from the deck that a run has recorded, without its structure file.
#pragma once

#include <string>

#include "model/model.hpp"

namespace lockstep {

struct RecordedProtocol {
  UnitSystem units;
  std::vector<Stage> stages;
  std::vector<std::string> files;  ///< That it names.
};

// `source` names the text in messages. Both throw InputError.
RecordedProtocol recorded_protocol(const std::string& text, const std::string& source);
/// Only the entries that need no file.
ForceField recorded_forces(const std::string& text, const std::string& source,
                           const System& system);

}  // namespace lockstep
