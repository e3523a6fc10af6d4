#include "exports/vtk_xml.hpp"

#include <yaml-cpp/binary.h>
#include <zlib.h>

#include <bit>
#include <new>

namespace lockstep {
namespace {

template <class Value>
std::string base64_of(const std::vector<Value>& values) {
  return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(values.data()),
                            std::span(values).size_bytes());
}

/// The header has the number of blocks, their size, that of a last one which is shorter, and then
/// the compressed size of each. It is encoded apart from them.
std::string encoded(std::span<const std::byte> bytes) {
  constexpr u64 block = 1 << 20;
  std::vector<u64> header = {divide_up<u64>(bytes.size(), block), block, bytes.size() % block};
  std::vector<Bytef> blocks;
  for (u64 first = 0; first < bytes.size(); first += block) {
    const std::size_t start = blocks.size();
    uLongf size = compressBound(block);
    blocks.resize(start + size);
    if (compress2(&blocks[start], &size, reinterpret_cast<const Bytef*>(&bytes[first]),
                  std::min<u64>(block, bytes.size() - first), Z_BEST_SPEED) != Z_OK)
      throw std::bad_alloc();
    blocks.resize(start + size);
    header.push_back(size);
  }
  return base64_of(header) + base64_of(blocks);
}

}  // namespace

pugi::xml_node add_vtk_data_set(pugi::xml_document& document, const char* type) {
  static_assert(std::endian::native == std::endian::little);
  pugi::xml_node root = document.append_child("VTKFile");
  root.append_attribute("type") = type;
  root.append_attribute("version") = "1.0";
  root.append_attribute("byte_order") = "LittleEndian";
  root.append_attribute("header_type") = "UInt64";
  root.append_attribute("compressor") = "vtkZLibDataCompressor";
  return root.append_child(type);
}

void add_vtk_array(pugi::xml_node parent, const char* name, const char* type, std::size_t tuples,
                   std::size_t components, std::span<const std::byte> bytes) {
  pugi::xml_node array =
      parent.append_child(type == std::string_view("String") ? "Array" : "DataArray");
  array.append_attribute("type") = type;
  array.append_attribute("Name") = name;
  array.append_attribute("NumberOfTuples") = tuples;
  array.append_attribute("NumberOfComponents") = components;
  array.append_attribute("format") = "binary";
  array.text() = encoded(bytes).c_str();
}

void add_vtk_texts(pugi::xml_node parent, const char* name, const std::vector<std::string>& texts) {
  std::string all;
  for (const std::string& text : texts) all += text + '\0';
  add_vtk_array(parent, name, "String", texts.size(), 1, std::as_bytes(std::span(all)));
}

}  // namespace lockstep
