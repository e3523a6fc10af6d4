#include "formats/hdf5.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep::hdf5 {
namespace {

std::vector<hsize_t> sizes_of(const Shape& shape) { return {shape.begin(), shape.end()}; }

/// With no time of creation, so that equal runs give equal files.
Object dataset_options() {
  Object options(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(options, false));
  return options;
}

Object string_type(std::size_t size) {
  Object type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, size));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  if (size != H5T_VARIABLE) check(H5Tset_strpad(type, H5T_STR_NULLPAD));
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
  check(H5Awrite(attribute, type, values));
}

}  // namespace

void check(i64 status) {
  if (status < 0)
    throw ResourceError(fmt::format("cannot write the HDF5 file: {}",
                                    errno != 0 ? std::strerror(errno) : "the library failed"));
}

Object::Object(hid_t id) : id_(id) { check(id); }

Object::~Object() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Object space_of(const Shape& shape) {
  return Object(shape.empty() ? H5Screate(H5S_SCALAR)
                              : H5Screate_simple(static_cast<int>(shape.size()),
                                                 sizes_of(shape).data(), nullptr));
}

Object file_access() {
  // The library's exit handler would try again to close a file on a full disk, and crash.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Object access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  return access;
}

Object create_file(const std::filesystem::path& path, u64 bytes) {
  const Object access = file_access();
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  File(path).reserve(bytes);  // Creating the file frees it again, but only for an instant.
  Object file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  File(path).reserve(bytes);
  return file;
}

Object create_in_memory() {
  static std::atomic<u64> count = 0;
  const Object access = file_access();
  check(H5Pset_fapl_core(access, 1 << 20, false));
  check(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V18));
  return Object(
      H5Fcreate(fmt::format("in memory {}", ++count).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

std::string image_of(hid_t file) {
  check(H5Fflush(file, H5F_SCOPE_LOCAL));
  const ssize_t size = H5Fget_file_image(file, nullptr, 0);
  check(size);
  std::string image(static_cast<std::size_t>(size), '\0');
  check(H5Fget_file_image(file, image.data(), image.size()));
  return image;
}

void Object::close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

Object create_group(hid_t parent, const std::string& name) {
  return Object(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void link(hid_t object, hid_t parent, const std::string& name) {
  check(H5Olink(object, parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void set_integer(hid_t object, const std::string& name, i32 value) {
  set_attribute(object, name, type_of<i32>(), {}, &value);
}

void set_reference(hid_t object, const std::string& name, const std::string& path) {
  hobj_ref_t reference = 0;
  check(H5Rcreate(&reference, object, path.c_str(), H5R_OBJECT, -1));
  set_attribute(object, name, H5T_STD_REF_OBJ, {}, &reference);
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
  Object dataset(H5Dcreate2(parent, name.c_str(), type, space_of(shape), H5P_DEFAULT,
                            dataset_options(), H5P_DEFAULT));
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  // Otherwise a small one is written when it is closed, where a failure would go unseen.
  check(H5Dflush(dataset));
  return dataset;
}

void write_texts(hid_t parent, const std::string& name, const std::vector<std::string>& texts,
                 const Shape& shape) {
  const auto [type, bytes] = packed(texts);
  write_dataset(parent, name, type, shape, bytes.data());
}

Object create_series(hid_t parent, const std::string& name, hid_t type, const Shape& frame,
                     const Shape& chunk) {
  const auto with_frames = [](hsize_t frames, const Shape& shape) {
    std::vector<hsize_t> sizes = sizes_of(shape);
    sizes.insert(sizes.begin(), frames);
    return sizes;
  };
  const int rank = static_cast<int>(frame.size()) + 1;
  const Object space(H5Screate_simple(rank, with_frames(0, frame).data(),
                                      with_frames(H5S_UNLIMITED, frame).data()));
  const Object options = dataset_options();
  check(H5Pset_chunk(options, rank, with_frames(1, chunk).data()));
  return Object(H5Dcreate2(parent, name.c_str(), type, space, H5P_DEFAULT, options, H5P_DEFAULT));
}

}  // namespace lockstep::hdf5
