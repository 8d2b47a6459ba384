#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// Records as bytes. Both ends are of one build, so a plain struct is copied as it is. One that
// holds a container lists its members in `fields()`.
namespace tryst::live {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

/// A record is longer than the space that there is for it.
class RecordTooLong : public std::length_error {
 public:
  RecordTooLong() : std::length_error("a call has too many arguments or requests") {}
};

template <class T>
void append_encoded(const T& value, std::vector<std::byte>& bytes) {
  const auto append = [&](const auto&... parts) { (append_encoded(parts, bytes), ...); };
  if constexpr (Plain<T>) {
    const auto raw = std::as_bytes(std::span(&value, 1));
    bytes.insert(bytes.end(), raw.begin(), raw.end());
  } else if constexpr (Sequence<T>) {
    append(value.size());
    for (const auto& item : value) append(item);
  } else if constexpr (requires { value.index(); }) {
    append(value.index());
    std::visit(append, value);
  } else {
    std::apply(append, T::fields(value));
  }
}

/// It replaces the bytes, and keeps their memory.
void encode(const auto& value, std::vector<std::byte>& bytes) {
  bytes.clear();
  append_encoded(value, bytes);
}

class Decoder {
 public:
  explicit Decoder(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::size_t left() const { return rest_.size(); }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      if (sizeof value > rest_.size()) throw RecordTooLong();
      std::memcpy(static_cast<void*>(&value), rest_.data(), sizeof value);
      rest_ = rest_.subspan(sizeof value);
    } else if constexpr (Sequence<T>) {
      const auto size = take<std::size_t>();
      if (size > rest_.size()) throw RecordTooLong();
      value.resize(size);
      for (auto& item : value) get(item);
    } else if constexpr (requires { value.index(); }) {
      get_alternative(value, take<std::size_t>(),
                      std::make_index_sequence<std::variant_size_v<T>>());
    } else {
      std::apply([this](auto&... field) { (this->get(field), ...); }, T::fields(value));
    }
  }

  template <std::size_t... Index>
  void get_alternative(auto& variant, std::size_t index, std::index_sequence<Index...> /*all*/) {
    ((index == Index ? get(variant.template emplace<Index>()) : void()), ...);
  }

  std::span<const std::byte> rest_;
};

}  // namespace tryst::live
