#include "formats/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "core/signals.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

namespace fs = std::filesystem;

namespace {

fs::path name_for(const fs::path& target) { return target.string() + ".partial"; }

/// The names of the partial files, latest first. A signal's handler reads them with no lock.
struct Unfinished {
  const char* name;
  std::atomic<Unfinished*> next;
};
std::atomic<Unfinished*> unfinished = nullptr;
std::mutex unfinished_mutex;

void note_unfinished(const char* name) {
  const std::scoped_lock lock(unfinished_mutex);
  unfinished = new Unfinished{name, unfinished.load()};
}

void forget_unfinished(const char* name) {
  const std::scoped_lock lock(unfinished_mutex);
  std::atomic<Unfinished*>* link = &unfinished;
  while (link->load()->name != name) link = &link->load()->next;
  delete link->exchange(link->load()->next);
}

void remove_unfinished_and_end(int signal) {
  for (const Unfinished* one = unfinished; one != nullptr; one = one->next) unlink(one->name);
  end_by_signal(signal);
}

}  // namespace

File::File(fs::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  check(descriptor_ >= 0);
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::check(bool succeeded) const {
  if (succeeded) return;
  const char* cause = std::strerror(errno);
  fs::path name = path_;
  while (name.extension() == ".partial") name.replace_extension();
  throw ResourceError(fmt::format("cannot write '{}': {}", name.string(), cause));
}

u64 File::size() const {
  struct stat status {};
  check(fstat(descriptor_, &status) == 0);
  return static_cast<u64>(status.st_size);
}

void File::write(u64 offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    check(count > 0);
    offset += static_cast<u64>(count);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void File::read(u64 offset, std::span<std::byte> bytes) const {
  std::ranges::fill(bytes, std::byte{});
  check(pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) >= 0);
}

void File::resize(u64 bytes) const {
  check(ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0);
}

void File::reserve(u64 bytes) const {
  errno = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
  check(errno == 0);
}

// EINVAL is a file system that has nothing to sync.
void File::sync() const { check(fdatasync(descriptor_) == 0 || errno == EINVAL); }

void File::rename(const fs::path& path) {
  check(std::rename(path_.c_str(), path.c_str()) == 0);
  path_ = path;
}

// A name that is taken may be that of another writer of the same target. Whoever writes the file
// reports any other failure.
PartialFile::PartialFile(fs::path target) : target_(std::move(target)), path_(target_) {
  int descriptor = -1;
  do {
    path_ = name_for(path_);
    descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor >= 0) close(descriptor);
  note_unfinished(path_.c_str());
}

PartialFile::~PartialFile() {
  if (published_) return;
  forget_unfinished(path_.c_str());
  unlink(path_.c_str());
}

void PartialFile::remove_on_stop_signals() {
  for (const int signal : stop_signals) {
    if (std::signal(signal, remove_unfinished_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void PartialFile::remove_leftovers(const fs::path& target) {
  for (fs::path path = name_for(target); unlink(path.c_str()) == 0;) path = name_for(path);
}

// Either file is whole, so it does not matter when the new name reaches the disk.
void PartialFile::publish() {
  File file(path());
  file.sync();
  publish(file);
}

void PartialFile::publish(File& opened) {
  opened.rename(target_);
  forget_unfinished(path_.c_str());
  published_ = true;
}

void StreamedFile::append(std::string_view bytes) {
  file_.write(size_, std::as_bytes(std::span(bytes)));
  size_ += bytes.size();
}

void write_file(const fs::path& path, std::string_view text) {
  StreamedFile file(path);
  file.append(text);
  file.publish();
}

}  // namespace lockstep
