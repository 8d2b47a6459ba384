#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

// Records as bytes. Both ends are of one build, so a plain struct is copied as it is. One that holds
// a container lists its members in `fields()`.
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

class Encoder {
 public:
  explicit Encoder(std::span<std::byte> space) : space_(space) {}

  std::size_t size() const { return size_; }

  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      copy(&value, sizeof value);
    } else if constexpr (Sequence<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else if constexpr (requires { value.index(); }) {
      put(value.index());
      std::visit([this](const auto& alternative) { this->put(alternative); }, value);
    } else {
      std::apply([this](const auto&... field) { (this->put(field), ...); }, T::fields(value));
    }
  }

 private:
  void copy(const void* from, std::size_t bytes) {
    if (bytes > space_.size() - size_) throw RecordTooLong();
    std::memcpy(space_.data() + size_, from, bytes);
    size_ += bytes;
  }

  std::span<std::byte> space_;
  std::size_t size_ = 0;
};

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
