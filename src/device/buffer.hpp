#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <vector>

#include "device/device.hpp"

namespace lockstep {

/// An array on a device. It starts as zeros.
template <class T>
class Buffer {
 public:
  Buffer(Device& device, std::size_t size)
      : device_(&device), size_(std::max<std::size_t>(size, 1)), memory_(device.allocate(bytes())) {
    clear();
  }

  std::size_t size() const { return size_; }
  void* handle() const { return memory_.get(); }

  /// Zeros again, in another size. The old memory goes first, to leave room.
  void reallocate(std::size_t size) {
    memory_.reset();
    *this = Buffer(*device_, size);
  }

  /// Into the first elements.
  void upload(const std::vector<T>& values) {
    require_room(values.size());
    device_->upload(handle(), std::as_bytes(std::span(values)));
  }

  /// The first `count` elements.
  std::vector<T> download(std::size_t count) const {
    require_room(count);
    std::vector<T> values(count);
    device_->download(handle(), std::as_writable_bytes(std::span(values)));
    return values;
  }
  std::vector<T> download() const { return download(size_); }

  /// All of it, into memory that may be reused.
  void download_to(std::vector<T>& values) const {
    values.resize(size_);
    device_->download(handle(), std::as_writable_bytes(std::span(values)));
  }

  void copy_from(const Buffer& other) {
    require_room(other.size_);
    device_->copy(other.handle(), handle(), other.bytes());
  }

  void clear() { device_->clear(handle(), bytes()); }

 private:
  std::size_t bytes() const { return size_ * sizeof(T); }
  void require_room(std::size_t count) const {
    if (count > size_) throw std::out_of_range("a transfer runs past the end of a buffer");
  }

  Device* device_;
  std::size_t size_;
  Handle memory_;
};

template <class T>
Buffer<T> uploaded(Device& device, const std::vector<T>& values) {
  Buffer<T> buffer(device, values.size());
  if (!values.empty()) buffer.upload(values);
  return buffer;
}

}  // namespace lockstep
