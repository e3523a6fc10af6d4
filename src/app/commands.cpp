#include "app/commands.hpp"

#include <fmt/core.h>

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
  for (const std::string& warning : result.warnings) fmt::print(stderr, "warning: {}\n", warning);
  return result;
}

std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace lockstep
