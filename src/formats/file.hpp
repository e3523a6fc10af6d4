// Files that must come through a kill or a full disk. Every failure is a ResourceError.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

#include "core/integers.hpp"

namespace lockstep {

/// Open for reading and writing, with no buffer: what is written has reached the kernel.
class File {
 public:
  /// Creates it if it is absent.
  explicit File(std::filesystem::path path);
  File(File&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&&) = delete;
  ~File();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  u64 size() const;

  void write(u64 offset, std::span<const std::byte> bytes) const;
  /// Bytes past the end read as zeros.
  void read(u64 offset, std::span<std::byte> bytes) const;

  template <class Value>
  void put(u64 offset, const Value& value) const {
    write(offset, std::as_bytes(std::span(&value, 1)));
  }
  template <class Value>
  Value get(u64 offset) const {
    Value value{};
    read(offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  void resize(u64 bytes) const;
  /// Claims room on the disk for so many bytes.
  void reserve(u64 bytes) const;
  /// Returns when all that was written is on the disk.
  void sync() const;
  void rename(const std::filesystem::path& path);

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// A file that is written under another name, and takes its own only when it is whole.
class PartialFile {
 public:
  explicit PartialFile(std::filesystem::path target);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  /// Removes what killed writers of a target have left. The caller must be its only writer.
  static void remove_leftovers(const std::filesystem::path& target);
  /// For a program that a stop signal ends at once: its unfinished files then go with it.
  static void remove_on_stop_signals();
  const std::filesystem::path& path() const { return path_; }
  /// Replaces the target in one step.
  void publish();
  /// The same for a writer that has this file open and goes on with it. This does not sync.
  void publish(File& opened);

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  bool published_ = false;
};

/// A file that is written from start to end, and replaces an earlier one only when it is whole.
class StreamedFile {
 public:
  explicit StreamedFile(const std::filesystem::path& path)
      : partial_(path), file_(partial_.path()) {}

  void append(std::string_view bytes);
  void publish() { partial_.publish(); }

 private:
  PartialFile partial_;
  File file_;
  u64 size_ = 0;
};

/// Replaces a file in one step.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace lockstep
