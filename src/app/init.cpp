#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "app/embedded_files.hpp"
#include "cli/terminal.hpp"
#include "formats/file.hpp"
#include "formats/text.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using Texts = std::map<std::string, std::string_view>;

constexpr std::string_view examples_folder = "inputs/";

/// Returns the examples' files, by their paths relative to the decks.
Texts example_files() {
  Texts files;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(examples_folder)) files.emplace(path.substr(examples_folder.size()), text);
  }
  return files;
}

/// Maps the name of each example to its path. Files in subfolders only support the examples.
std::map<std::string, std::string> example_paths() {
  std::map<std::string, std::string> paths;
  for (const auto& file : example_files()) {
    const std::filesystem::path path = file.first;
    if (!path.has_parent_path()) paths.emplace(path.stem(), path);
  }
  return paths;
}

/// Returns the first sentence of an example's first comment.
std::string subject_of(std::string_view text) {
  std::string comment(text.substr(text.find("# ") + 2, 400));
  for (std::size_t at = 0; (at = comment.find("\n# ", at)) != std::string::npos;)
    comment.erase(at, 2);
  return comment.substr(0, std::min({comment.find(". "), comment.find(".\n"), comment.find(": ")}));
}

void list_examples(const Options& options, Json& document) {
  const Texts files = example_files();
  for (const auto& [name, path] : example_paths()) {
    const std::string subject = subject_of(files.at(path));
    document["examples"].push_back({{"name", name}, {"subject", subject}});
    if (!options.json) say(stdout, "{:<18}{}\n", name, subject);
  }
}

std::string path_of_example(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [own, path] : example_paths()) {
    if (name == own || name == path) return path;
    names.push_back(own);
  }
  const std::optional<std::string> closest = closest_word(name, names);
  throw InputError(fmt::format("there is no example '{}'. {}", name,
                               closest ? fmt::format("Did you mean '{}'?", *closest)
                                       : fmt::format("There are: {}", fmt::join(names, ", "))));
}

/// A dangling link counts as a file.
bool is_taken(const std::filesystem::path& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

bool holds_text(const std::filesystem::path& path, std::string_view text) {
  try {
    return std::filesystem::is_regular_file(path) && read_deck_text(path) == text;
  } catch (const InputError&) {
    return false;
  }
}

void require_free(const std::filesystem::path& target) {
  if (!is_taken(target)) return;
  throw InputError(fmt::format(
      "'{}' is there already, and differs. Use --overwrite, or --output for another folder",
      target.string()));
}

}  // namespace

void init_command(const Options& options, Json& document) {
  if (options.deck.empty()) return list_examples(options, document);
  const std::string deck = path_of_example(options.deck);
  const std::filesystem::path folder = options.output;
  if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder))
    throw InputError(fmt::format("'{}' is a file, and --output takes a folder", folder.string()));
  Texts files = example_files();
  const std::string_view text = files.at(deck);
  std::erase_if(files, [&](const auto& file) {
    return file.first != deck && text.find("file: " + file.first) == std::string_view::npos;
  });
  for (const auto& [path, own] : files) {
    if (!options.overwrite && !holds_text(folder / path, own)) require_free(folder / path);
  }
  for (const auto& [path, own] : files) {
    const std::filesystem::path target = folder / path;
    const bool kept = holds_text(target, own);
    if (target.has_parent_path()) std::filesystem::create_directories(target.parent_path());
    if (!kept) write_file(target, own);
    document["files"].push_back(target.string());
    if (!options.json) say(stdout, "{} {}\n", kept ? "Kept" : "Wrote", target.string());
  }
  if (!options.json && deck.ends_with(".yaml"))
    say(stdout, "Its first lines say what to expect. Next: lockstep run {}\n",
        (folder / deck).string());
}

}  // namespace lockstep
