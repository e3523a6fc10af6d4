#include "app/commands.hpp"

#include "cli/terminal.hpp"

namespace lockstep {

DeviceRequest Options::device_request() const {
  DeviceRequest request{std::nullopt, device, threads};
  for (const Backend known : {Backend::cuda, Backend::opencl, Backend::cpu}) {
    if (backend == name_of(known)) request.backend = known;
  }
  return request;
}

Deck Options::read_deck(const DeckContext& context) const {
  Deck result = lockstep::read_deck(deck, overrides, context);
  for (const std::string& warning : result.warnings) warn(warning);
  return result;
}

}  // namespace lockstep
