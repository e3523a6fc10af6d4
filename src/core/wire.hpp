// Values as the bytes of a message between ranks, which run the same program on the same kind of
// processor. No file has this form.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace lockstep {

/// Writes values or reads them back, so one function `carry` describes a type for both ways.
class Wire {
 public:
  /// For writing.
  Wire() = default;
  /// For reading.
  explicit Wire(std::vector<std::byte> message) : bytes_(std::move(message)), reading_(true) {}

  bool reading() const { return reading_; }
  std::vector<std::byte> message() && { return std::move(bytes_); }

  template <class... Values>
  void operator()(Values&... values) {
    (carry(*this, values), ...);
  }
  /// Throws std::out_of_range if the message is too short.
  void carry_bytes(std::span<std::byte> bytes);

 private:
  std::vector<std::byte> bytes_;
  bool reading_ = false;
  std::size_t next_ = 0;
};

/// Defines `carry` for a struct. It does not compile unless it names all the members.
#define LOCKSTEP_CARRY(Type, ...)              \
  inline void carry(Wire& wire, Type& whole) { \
    auto& [__VA_ARGS__] = whole;               \
    wire(__VA_ARGS__);                         \
  }

/// A struct that holds a pointer needs its own `carry`.
template <class Value>
concept PlainBytes = std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>;

template <PlainBytes Value>
void carry(Wire& wire, Value& value) {
  wire.carry_bytes(std::as_writable_bytes(std::span(&value, 1)));
}

/// A pointer into a table travels as its place there.
template <class Row>
void carry_choice(Wire& wire, const Row*& row, const std::vector<const Row*>& table) {
  auto place = static_cast<std::size_t>(std::ranges::find(table, row) - table.begin());
  wire(place);
  row = table.at(place);
}

template <class Sequence>
void carry_sequence(Wire& wire, Sequence& values) {
  std::size_t size = values.size();
  wire(size);
  values.resize(size);
  if constexpr (PlainBytes<typename Sequence::value_type>) {
    wire.carry_bytes(std::as_writable_bytes(std::span(values)));
  } else {
    for (auto& value : values) wire(value);
  }
}

inline void carry(Wire& wire, std::string& text) { carry_sequence(wire, text); }

template <class Value>
void carry(Wire& wire, std::vector<Value>& values) {
  carry_sequence(wire, values);
}

template <class Value, std::size_t size>
void carry(Wire& wire, std::array<Value, size>& values) {
  for (Value& value : values) wire(value);
}

template <class First, class Second>
void carry(Wire& wire, std::pair<First, Second>& pair) {
  wire(pair.first, pair.second);
}

template <class Key, class Value>
void carry(Wire& wire, std::map<Key, Value>& map) {
  std::vector<std::pair<Key, Value>> pairs(map.begin(), map.end());
  wire(pairs);
  if (wire.reading()) map = {pairs.begin(), pairs.end()};
}

template <class Value>
void carry(Wire& wire, std::optional<Value>& value) {
  bool present = value.has_value();
  wire(present);
  if (wire.reading()) value = present ? std::optional(Value{}) : std::nullopt;
  if (value) wire(*value);
}

template <class Value>
void carry(Wire& wire, std::shared_ptr<const Value>& shared) {
  std::optional<Value> value;
  if (shared) value = *shared;
  wire(value);
  if (wire.reading()) shared = value ? std::make_shared<Value>(std::move(*value)) : nullptr;
}

}  // namespace lockstep
