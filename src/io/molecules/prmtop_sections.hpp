#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "core/integers.hpp"
#include "io/problems.hpp"

namespace lockstep {

/// The sections of an Amber topology, as words. Failures are LocatedErrors.
class PrmtopSections {
 public:
  explicit PrmtopSections(const std::filesystem::path& path);

  bool has(const std::string& name) const { return sections_.contains(name); }
  std::size_t size(const std::string& name) const {
    return has(name) ? sections_.at(name).words.size() : 0;
  }

  // These mark the section as read. It must have `count` items.
  const std::vector<std::string>& texts(const std::string& name, std::size_t count);
  std::vector<double> numbers(const std::string& name, std::size_t count);
  std::vector<i64> integers(const std::string& name, std::size_t count);

  /// The sections that have not been read.
  std::vector<std::string> unread() const;
  LocatedError fault(const std::string& name, const std::string& what) const;

 private:
  struct Section {
    long line = 0;
    std::size_t width = 0;
    std::vector<std::string> words;
  };

  std::string source_;
  std::map<std::string, Section> sections_;
  std::set<std::string> read_;
};

}  // namespace lockstep
