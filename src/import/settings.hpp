#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/integers.hpp"
#include "formats/problems.hpp"

namespace lockstep::import {

/// The keys and values of another program's input file. It remembers which of them were asked for,
/// so that none is dropped. Case, hyphens and underscores do not count in keys or in choices. Bad
/// values throw LocatedError.
class Settings {
 public:
  explicit Settings(std::string source) : source_(std::move(source)) {}

  /// A key with an empty value has its default. Throws if the key is there already.
  void add(const std::string& key, const std::string& value, long line);

  bool has(std::string_view key) const;
  /// That of the key, or else that of the file.
  Location where(std::string_view key) const;
  /// The key and its value as the file has them, or the key alone if it has its default.
  std::string quoted(std::string_view key) const;

  std::string text(std::string_view key, const std::string& fallback = "");
  std::vector<std::string> words(std::string_view key);
  double number(std::string_view key, double fallback);
  i64 whole(std::string_view key, i64 fallback);
  std::vector<double> numbers(std::string_view key);
  /// Returns one of `choices`, of which the first is the default.
  std::string choice(std::string_view key, const std::vector<std::string>& choices);
  /// For a key that is `no` by default.
  bool yes(std::string_view key);

  [[noreturn]] void refuse(std::string_view key, const std::string& reason) const;
  /// Takes those of the keys that are there, and returns their names. `keys` are parted by spaces,
  /// and one that ends with * stands for all that begin so.
  std::vector<std::string> pass_over(std::string_view keys);
  /// Refuses each key that has not been asked for.
  void refuse_the_rest(Problems& problems) const;

 private:
  struct Setting {
    std::string key, value;
    long line;
    bool taken = false;
  };
  const Setting* find(std::string_view key) const;

  std::string source_;
  std::vector<Setting> settings_;
  std::vector<std::string> known_;  ///< Every key that was asked for, to suggest for a slip.
};

}  // namespace lockstep::import
