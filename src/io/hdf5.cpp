#include "io/hdf5.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "core/errors.hpp"

namespace lockstep::hdf5 {
namespace {

template <class Status>
Status checked(Status status) {
  if (status >= 0) return status;
  throw ResourceError(fmt::format("cannot write the HDF5 file: {}",
                                  errno != 0 ? std::strerror(errno) : "the library failed"));
}

Object space_of(const Shape& shape, const hsize_t* limits = nullptr) {
  return Object(shape.empty()
                    ? H5Screate(H5S_SCALAR)
                    : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), limits));
}

Object string_type(std::size_t size) {
  Object type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, size));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  if (size != H5T_VARIABLE) checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

/// The type, and the texts padded to one length.
std::pair<Object, std::string> packed(const std::vector<std::string>& texts) {
  const std::size_t size =
      std::max<std::size_t>(1, std::ranges::max(texts, {}, &std::string::size).size());
  std::string bytes;
  for (const std::string& text : texts) bytes += text + std::string(size - text.size(), '\0');
  return {string_type(size), bytes};
}

void set_attribute(hid_t object, const std::string& name, hid_t type, const Shape& shape,
                   const void* values) {
  const Object attribute(
      H5Acreate2(object, name.c_str(), type, space_of(shape), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, values));
}

Object create_series(hid_t parent, const std::string& name, hid_t type, const Shape& shape) {
  Shape limits = shape;
  Shape chunk = shape;
  limits[0] = H5S_UNLIMITED;
  chunk[0] = shape.size() == 1 ? 256 : 1;
  if (shape.size() > 1)
    chunk[1] = divide_up<hsize_t>(shape[1], divide_up<hsize_t>(shape[1], 1 << 20));
  const Object options(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_chunk(options, static_cast<int>(chunk.size()), chunk.data()));
  return Object(H5Dcreate2(parent, name.c_str(), type, space_of(shape, limits.data()), H5P_DEFAULT,
                           options, H5P_DEFAULT));
}

Shape with_no_frames(Shape shape) {
  shape.insert(shape.begin(), 0);
  return shape;
}

}  // namespace

Object::Object(hid_t id) : id_(checked(id)) {}

Object::~Object() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Object create_file(const std::filesystem::path& path) {
  // The library's exit handler would try again to close a file on a full disk, and crash.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Object access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  checked(H5Pset_file_locking(access, false, true));
  return Object(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

void reserve(hid_t file, u64 bytes) {
  void* descriptor = nullptr;
  hsize_t size = 0;
  checked(H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor));
  checked(H5Fget_filesize(file, &size));
  const int error = posix_fallocate(*static_cast<int*>(descriptor), static_cast<off_t>(size),
                                    static_cast<off_t>(bytes));
  if (error == 0) return;
  std::array<char, 4096> name{};
  H5Fget_name(file, name.data(), name.size());
  throw ResourceError(fmt::format("cannot write '{}': {}", name.data(), std::strerror(error)));
}

void flush(hid_t file) { checked(H5Fflush(file, H5F_SCOPE_LOCAL)); }

Object create_group(hid_t parent, const std::string& name) {
  return Object(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void link(hid_t object, hid_t parent, const std::string& name) {
  checked(H5Olink(object, parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void set_integer(hid_t object, const std::string& name, i32 value) {
  set_attribute(object, name, type_of<i32>(), {}, &value);
}

void set_integers(hid_t object, const std::string& name, const std::vector<i32>& values) {
  set_attribute(object, name, type_of<i32>(), {values.size()}, values.data());
}

void set_text(hid_t object, const std::string& name, const std::string& text) {
  const auto [type, bytes] = packed({text});
  set_attribute(object, name, type, {}, bytes.data());
}

void set_texts(hid_t object, const std::string& name, const std::vector<std::string>& texts) {
  const auto [type, bytes] = packed(texts);
  set_attribute(object, name, type, {texts.size()}, bytes.data());
}

void set_variable_text(hid_t object, const std::string& name, const std::string& text) {
  const char* pointer = text.c_str();
  set_attribute(object, name, string_type(H5T_VARIABLE), {}, &pointer);
}

Object write_dataset(hid_t parent, const std::string& name, hid_t type, const Shape& shape,
                     const void* values) {
  Object dataset(H5Dcreate2(parent, name.c_str(), type, space_of(shape), H5P_DEFAULT, H5P_DEFAULT,
                            H5P_DEFAULT));
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  return dataset;
}

void write_texts(hid_t parent, const std::string& name, const std::vector<std::string>& texts,
                 const Shape& shape) {
  const auto [type, bytes] = packed(texts);
  write_dataset(parent, name, type, shape, bytes.data());
}

Series::Series(hid_t parent, const std::string& name, hid_t type, const Shape& frame_shape)
    : type_(type),
      shape_(with_no_frames(frame_shape)),
      dataset_(create_series(parent, name, type, shape_)) {}

u64 Series::frame_bytes() const {
  return std::accumulate(shape_.begin() + 1, shape_.end(), u64{H5Tget_size(type_)},
                         std::multiplies());
}

void Series::append(const void* frame) {
  // This setting is per thread.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Shape start(shape_.size());
  Shape count = shape_;
  start[0] = shape_[0]++;
  count[0] = 1;
  checked(H5Dset_extent(dataset_, shape_.data()));
  const Object target(H5Dget_space(dataset_));
  checked(
      H5Sselect_hyperslab(target, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  checked(H5Dwrite(dataset_, type_, space_of(count), target, H5P_DEFAULT, frame));
}

}  // namespace lockstep::hdf5
