#include "io/deck/file_comments.hpp"

#include <fmt/ranges.h>

#include "core/hash.hpp"
#include "core/version.hpp"
#include "io/deck/molecule_parts.hpp"

namespace lockstep {
namespace {

/// A comment for the deck as run, with a hash of what its files gave, or else the earlier deck's.
/// Throws if the two differ. Another arithmetic may read the same file to other bits.
std::string hash_comment(std::string_view what, std::optional<u64> hash,
                         const std::optional<EarlierDeck>& earlier, const Location& where,
                         const std::string& change) {
  const std::string start = fmt::format("# In arithmetic {}, {} gave ", arithmetic_version, what);
  const std::size_t place = earlier ? earlier->text.find(start) : std::string::npos;
  std::string old = earlier && place != std::string::npos
                        ? earlier->text.substr(place, start.size() + 16) + '\n'
                        : "";
  if (!hash) return old;
  std::string comment = start + hexadecimal(*hash) + '\n';
  if (!old.empty() && old != comment) throw LocatedError(where, "cannot resume, since " + change);
  return comment;
}

}  // namespace

std::string file_comments(const Node& deck, const System* read, const Topology* topology,
                          const ForcesSection& forces, const std::optional<EarlierDeck>& earlier) {
  std::string comments;
  if (const Node* file = deck["system"].find("file")) {
    std::optional<u64> hash;
    if (read != nullptr) {
      hash = hash_words(std::array{state_hash(*read, 0, 0),
                                   hash_text(fmt::to_string(fmt::join(read->species, " ")))});
    }
    comments = hash_comment("system.file", hash, earlier, file->where,
                            "system.file holds another structure than the run began with");
  }
  if (topology != nullptr && is_molecular(deck)) {
    comments += hash_comment("the topology", topology->hash(), earlier, deck["system"].key_where,
                             "the topology is not the one that the run began with");
  }
  if (files_of(deck["forces"]).empty()) return comments;
  return comments + hash_comment("the potential files", forces.files_hash(), earlier,
                                 deck["forces"].key_where,
                                 "a potential file holds other values than the run began with");
}

}  // namespace lockstep
