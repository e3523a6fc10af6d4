#include "deck/file_comments.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/hash.hpp"
#include "core/version.hpp"
#include "deck/molecules/molecule_parts.hpp"
#include "deck/molecules/restraints.hpp"
#include "deck/release.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view hash_title = "# In arithmetic ";

/// The line at the head of a deck that begins with `title` and has `words`, or else nothing.
std::string comment_with(const std::string& text, std::string_view title, std::string_view words) {
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with('#')) break;
    if (line.starts_with(title) && line.find(words) != std::string_view::npos)
      return std::string(line) + '\n';
  }
  return "";
}

std::string_view hash_in(std::string_view comment) { return comment.substr(comment.rfind(' ')); }

/// With no `hash`, it is the earlier deck's comment. Throws if the two differ.
std::string hash_comment(std::string_view what, std::optional<u64> hash,
                         const EarlierFiles& earlier, const Location& where,
                         const std::string& change) {
  const std::string gave = fmt::format(", {} gave ", what);
  std::string old = earlier.deck ? comment_with(earlier.deck->text, hash_title, gave) : "";
  if (!hash) return old;
  const std::string start = fmt::format("{}{}{}", hash_title, arithmetic_version, gave);
  std::string comment = start + hexadecimal(*hash) + '\n';
  if (!earlier.deck || old.empty() || hash_in(old) == hash_in(comment)) return comment;
  // Another arithmetic may have read the very same files to another result.
  if (old.starts_with(start) || changed_since(earlier.inputs, earlier.deck->source))
    throw LocatedError(where, "cannot resume, since " + change);
  earlier.problems.warn(
      where,
      fmt::format("an earlier release read {} otherwise. The run goes on as this one reads it",
                  what));
  return comment;
}

/// Is empty if a file is gone, since the checkpoint has the groups.
std::optional<u64> index_hash(const Node& groups, std::size_t atoms) {
  u64 sum = 0;
  for (const Node& group : groups.children) {
    const Node* index = group.find("index");
    if (index == nullptr) continue;
    const std::string& file = (*index)["file"].text;
    if (std::error_code absent; !std::filesystem::exists(file, absent)) return std::nullopt;
    const std::vector<bool> listed = located(
        index->where, [&] { return read_index_group(file, (*index)["group"].text, atoms); });
    for (u64 id = 0; id < listed.size(); ++id) {
      if (listed[id]) sum += hash_words(std::array{hash_text(group.key), id});
    }
  }
  return sum;
}

}  // namespace

u64 structure_hash(const System& system) {
  return hash_words(std::array{state_hash(system, 0, 0),
                               hash_text(fmt::to_string(fmt::join(system.species, " ")))});
}

std::string file_comments(const Node& deck, const System& system, std::optional<u64> structure,
                          const ForcesSection& forces, const EarlierFiles& earlier) {
  std::string comments;
  if (const std::vector<const Node*> files = structure_files(deck["system"]); !files.empty()) {
    comments = hash_comment("system.file", structure, earlier, files.front()->where,
                            "system.file holds another structure than the run began with");
  }
  if (system.topology && is_molecular(deck)) {
    comments +=
        hash_comment("the topology", system.topology->hash(), earlier, deck["system"].key_where,
                     "the topology is not the one that the run began with");
    for (const auto& [set, hash] : restraint_set_hashes(*system.topology)) {
      comments += hash_comment(fmt::format("the defines of stage {}", set - 1), hash, earlier,
                               deck["system"].key_where,
                               "the topology's restraints are not those that the run began with");
    }
  }
  if (const Node* groups = deck.find("groups"); groups != nullptr && !files_of(*groups).empty()) {
    comments +=
        hash_comment("the index files", index_hash(*groups, system.atoms.size()), earlier,
                     groups->key_where, "an index file lists other atoms than the run began with");
  }
  if (files_of(deck["forces"]).empty()) return comments;
  return comments + hash_comment("the potential files", forces.files_hash(), earlier,
                                 deck["forces"].key_where,
                                 "a potential file holds other values than the run began with");
}

bool comments_agree(const std::string& one, const std::string& other) {
  for (const std::string_view line : split(one, "\n")) {
    if (!line.starts_with(hash_title)) continue;
    const std::string same = comment_with(other, line.substr(0, line.rfind(' ')), "");
    if (!same.empty() && same != std::string(line) + '\n') return false;
  }
  return comment_with(one, replica_index_title, "") == comment_with(other, replica_index_title, "");
}

}  // namespace lockstep
