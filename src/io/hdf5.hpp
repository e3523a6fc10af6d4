// HDF5 objects with owners. Every failure is a ResourceError.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/integers.hpp"

namespace lockstep::hdf5 {

using Shape = std::vector<hsize_t>;

/// Owns an identifier of any kind.
class Object {
 public:
  explicit Object(hid_t id);
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object();

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  hid_t id_;
};

template <class T>
hid_t type_of() {
  if constexpr (std::is_same_v<T, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<T, i32>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<T, i64>) return H5T_NATIVE_INT64;
  return H5I_INVALID_HID;
}

/// In the format of HDF5 1.8, and without a lock, so that it can be read while it is written.
Object create_file(const std::filesystem::path& path);
/// Claims disk space for what is about to be written. HDF5 cannot undo a write that fails halfway.
void reserve(hid_t file, u64 bytes);
void flush(hid_t file);
Object create_group(hid_t parent, const std::string& name);
/// Makes `name` in `parent` a hard link to an object.
void link(hid_t object, hid_t parent, const std::string& name);

void set_integer(hid_t object, const std::string& name, i32 value);
void set_integers(hid_t object, const std::string& name, const std::vector<i32>& values);
/// Attributes of fixed length, as H5MD asks.
void set_text(hid_t object, const std::string& name, const std::string& text);
void set_texts(hid_t object, const std::string& name, const std::vector<std::string>& texts);
/// One of variable length, which MDAnalysis needs for units.
void set_variable_text(hid_t object, const std::string& name, const std::string& text);

Object write_dataset(hid_t parent, const std::string& name, hid_t type, const Shape& shape,
                     const void* values);
/// A scalar if `shape` is empty.
void write_texts(hid_t parent, const std::string& name, const std::vector<std::string>& texts,
                 const Shape& shape);

/// A dataset that grows by one frame at a time.
class Series {
 public:
  Series(hid_t parent, const std::string& name, hid_t type, const Shape& frame_shape);

  hid_t dataset() const { return dataset_; }
  u64 frame_bytes() const;
  void append(const void* frame);

 private:
  hid_t type_;
  Shape shape_;
  Object dataset_;
};

}  // namespace lockstep::hdf5
