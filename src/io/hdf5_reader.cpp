#include "io/hdf5_reader.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "core/errors.hpp"

namespace lockstep::hdf5 {
namespace {

// A run's files are not packed, but another program may have packed them since.
constexpr double most_packing = 2000;

u64 readable_size(const std::filesystem::path& path) {
  std::error_code error;
  const u64 size = std::filesystem::file_size(path, error);
  if (error || !std::ifstream(path)) {
    throw InputError(fmt::format("cannot open '{}': {}", path.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  return size;
}

}  // namespace

Reader::Reader(const std::filesystem::path& path)
    : name_(path.string()), bytes_(readable_size(path)), file_([&] {
        const hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access());
        if (id < 0) damaged("it is cut short, or is not HDF5");
        return id;
      }()) {}

void Reader::damaged(const std::string& what) const {
  throw InputError(fmt::format("'{}' is damaged: {}", name_, what));
}

void Reader::require(bool holds, const std::string& name) const {
  if (!holds) damaged(fmt::format("its '{}' is missing or cannot be read", name));
}

Object Reader::owned(hid_t id, const std::string& name) const {
  require(id >= 0, name);
  return Object(id);
}

Object Reader::dataset(const std::string& name) const {
  return owned(H5Dopen2(file_, name.c_str(), H5P_DEFAULT), name);
}

bool Reader::has(const std::string& name) const {
  return H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0;
}

Shape Reader::shape(const std::string& name) const {
  std::vector<hsize_t> sizes(H5S_MAX_RANK);
  const int rank =
      H5Sget_simple_extent_dims(owned(H5Dget_space(dataset(name)), name), sizes.data(), nullptr);
  require(rank >= 0, name);
  return {sizes.begin(), sizes.begin() + rank};
}

u64 Reader::count(const std::string& name, Shape expected, std::optional<u64> frame) const {
  double elements = 1;
  for (const u64 size : expected) elements *= static_cast<double>(size);
  const Shape found = shape(name);
  if (frame && !found.empty() && *frame < found[0]) expected.insert(expected.begin(), found[0]);
  if (found != expected || elements > most_packing * static_cast<double>(bytes_))
    damaged(fmt::format("its '{}' has the wrong shape", name));
  return static_cast<u64>(elements);
}

void Reader::read(const std::string& name, hid_t type, const Shape& shape, std::optional<u64> frame,
                  void* to) const {
  const Object source = dataset(name);
  const Object space = owned(H5Dget_space(source), name);
  if (frame) {
    std::vector<hsize_t> first(shape.size() + 1);
    std::vector<hsize_t> sizes = {1};
    first[0] = *frame;
    sizes.insert(sizes.end(), shape.begin(), shape.end());
    require(H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, sizes.data(),
                                nullptr) >= 0,
            name);
  }
  require(H5Dread(source, type, space_of(shape), space, H5P_DEFAULT, to) >= 0, name);
}

std::vector<std::string> Reader::texts(const std::string& name) const {
  const Object type = owned(H5Dget_type(dataset(name)), name);
  const Shape sizes = shape(name);
  const u64 length = H5Tget_size(type);
  const u64 items = count(name, sizes, {});
  require(H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 && length > 0 &&
              items <= bytes_ / length,
          name);
  std::string bytes(items * length, '\0');
  read(name, type, sizes, {}, bytes.data());
  std::vector<std::string> texts(items);
  for (u64 item = 0; item < items; ++item)
    texts[item].assign(&bytes[item * length], strnlen(&bytes[item * length], length));
  return texts;
}

i32 Reader::integer(const std::string& object, const std::string& attribute) const {
  const Object source =
      owned(H5Aopen_by_name(file_, object.c_str(), attribute.c_str(), H5P_DEFAULT, H5P_DEFAULT),
            attribute);
  i32 value = 0;
  require(H5Sget_simple_extent_npoints(owned(H5Aget_space(source), attribute)) == 1 &&
              H5Aread(source, type_of<i32>(), &value) >= 0,
          attribute);
  return value;
}

std::string Reader::text(const std::string& object, const std::string& attribute) const {
  const Object source =
      owned(H5Aopen_by_name(file_, object.c_str(), attribute.c_str(), H5P_DEFAULT, H5P_DEFAULT),
            attribute);
  const Object type = owned(H5Aget_type(source), attribute);
  std::string bytes(std::min<u64>(H5Aget_storage_size(source), bytes_), '\0');
  require(H5Tis_variable_str(type) == 0 && H5Tget_size(type) == bytes.size() &&
              H5Aread(source, type, bytes.data()) >= 0,
          attribute);
  return bytes.substr(0, bytes.find('\0'));
}

// A reference to an object is its address, in every version of the library.
u64 Reader::header_address(const std::string& name) const {
  hobj_ref_t address = 0;
  require(H5Rcreate(&address, file_, name.c_str(), H5R_OBJECT, -1) >= 0, name);
  return address;
}

std::pair<u64, u64> Reader::storage(const std::string& name) const {
  const Object source = dataset(name);
  return {H5Dget_offset(source), H5Dget_storage_size(source)};
}

}  // namespace lockstep::hdf5
