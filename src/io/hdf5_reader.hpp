#pragma once

#include <optional>

#include "io/hdf5.hpp"

namespace lockstep::hdf5 {

/// Reads by paths within a file. Every failure is an InputError that names the file.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  bool has(const std::string& name) const;
  Shape shape(const std::string& name) const;

  /// The whole of a dataset of this shape or, with `frame`, that row of its first axis.
  template <class Item, class Element = Item>
  std::vector<Item> values(const std::string& name, const Shape& shape,
                           std::optional<u64> frame = {}) const {
    std::vector<Item> items(count(name, shape, frame) * sizeof(Element) / sizeof(Item));
    read(name, type_of<Element>(), shape, frame, items.data());
    return items;
  }
  std::vector<std::string> texts(const std::string& name) const;

  i32 integer(const std::string& object, const std::string& attribute) const;
  std::string text(const std::string& object, const std::string& attribute) const;

  u64 header_address(const std::string& name) const;
  /// The address and the size of the data of a dataset with no chunks.
  std::pair<u64, u64> storage(const std::string& name) const;

  /// "'name' is damaged: what".
  [[noreturn]] void damaged(const std::string& what) const;

 private:
  Object owned(hid_t id, const std::string& name) const;
  Object dataset(const std::string& name) const;
  u64 count(const std::string& name, Shape expected, std::optional<u64> frame) const;
  void read(const std::string& name, hid_t type, const Shape& shape, std::optional<u64> frame,
            void* to) const;
  void require(bool holds, const std::string& name) const;

  std::string name_;
  u64 bytes_;
  Object file_;
};

}  // namespace lockstep::hdf5
