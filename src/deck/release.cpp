#include "deck/release.hpp"
#include <algorithm>

#include "deck/molecules/defaults.hpp"

namespace lockstep {

std::string release_comment(bool first_release_run) {
  return first_release_run ? "# Release 0.1.0 began it.\n"
                           : "# It began under arithmetic 3 or later.\n";
}

bool is_first_release_run(const std::string& text) {
  return text.find(release_comment(false)) == std::string::npos;
}

bool changed_since(const std::vector<std::filesystem::path>& inputs,
                   const std::filesystem::path& record) {
  return std::ranges::any_of(inputs, [&](const std::filesystem::path& input) {
    std::error_code absent;
    return std::filesystem::last_write_time(input, absent) >
           std::filesystem::last_write_time(record, absent);
  });
}

void add_first_release_defaults(Node& deck) {
  if (deck.find("forces") == nullptr) return;
  bool molecular = false;
  for (Node& entry : deck.find("forces")->children) {
    if (entry.find("type") == nullptr || entry["type"].text != "topology") continue;
    molecular = true;
    set_default(entry, "truncation", "none");
    set_default(entry, "tail_correction", "false");
  }
  if (molecular) set_default(deck, "constraints", "water");
}

}  // namespace lockstep
