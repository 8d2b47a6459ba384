#include "traces/format/encoder.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include <zstd.h>

#include "traces/format/layout.hpp"

namespace tryst::trace {

std::string first_line_of(const Header& header) {
  return std::string(Header::magic) + " " + std::to_string(Header::newest_format) +
         " rank=" + std::to_string(header.rank) + " ranks=" + std::to_string(header.ranks) +
         " clock=" + header.clock + " threads=" + (header.has_threads ? "1" : "0") +
         " host=" + header.host + " ranks_per_core=" + std::to_string(header.ranks_per_core) + "\n";
}

std::string packed_block(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t length_bytes = 4;
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string block(length_bytes + ZSTD_compressBound(size), '\0');
  const std::size_t length =
      ZSTD_compress2(context.get(), &block[length_bytes], block.size() - length_bytes, data, size);
  if (ZSTD_isError(length) != 0) throw std::bad_alloc();
  for (std::size_t i = 0; i < length_bytes; ++i) block[i] = static_cast<char>(length >> (8 * i));
  block.resize(length_bytes + length);
  return block;
}

std::size_t Encoder::room_for(const Event& event) const {
  constexpr std::size_t longest_number = 10;
  const std::size_t stack = event.site == 0 || knows(event.site) ? 0 : describe_(event.site).size();
  return 4 * layout::longest_name + 2 * (stack + event.region.size()) +
         longest_number * (32 + 5 * event.completions.size() + event.sizes.size() +
                           event.receive_sizes.size() + event.members.size());
}

class Encoder::Code {
 public:
  Code(Encoder& encoder, std::uint8_t* next) : encoder_(encoder), next_(next) {}

  static constexpr int format() { return Header::newest_format; }
  std::uint8_t* end() const { return next_; }

  void number(Bytes field, std::int64_t least, std::int64_t most) {
    number(field.count(), least, most);
  }
  void number(auto field, std::int64_t least, std::int64_t /*most*/) {
    put(static_cast<std::int64_t>(field) - least);
  }
  void time(Time field) { put((static_cast<std::uint64_t>(field.count()) + 500) / 1000); }

  /// As its distance from the last one named, which repeats in a loop.
  void request(RequestNumber field) {
    if (field == 0) return put(0);
    const std::int64_t step = field - std::exchange(encoder_.last_request_, field);
    put(step > 0 ? 2 * step : 1 - 2 * step);
  }

  /// By number. A new number is followed by the name.
  void name(std::string_view text) {
    text = text.substr(0, layout::longest_name);
    const std::vector<std::string>& known = encoder_.names_;
    const std::size_t before = encoder_.last_name_;
    std::size_t index = encoder_.successors_[before];
    const std::size_t count = known.size();
    if (index >= count || known[index] != text) index = encoder_.find_or_add(text);
    put(index);
    if (index == count) letters(text);
    encoder_.last_name_ = encoder_.successors_[before] = index;
  }

  /// The same, for text of any length and script.
  void text(std::string_view field) {
    const auto [entry, is_new] = encoder_.texts_.emplace(field, encoder_.texts_.size());
    put(entry->second);
    if (is_new) letters(field);
  }

  /// By number. A new number is followed by the call stack.
  void site(std::uint32_t field) {
    if (encoder_.knows(field)) return put(encoder_.numbers_[field] - 1);
    put(encoder_.sites_.size());
    letters(encoder_.add_site(field));
  }

  void list(const auto& items, auto each) {
    put(items.size());
    for (const auto& item : items) each(item);
  }

 private:
  void letters(std::string_view text) {
    list(text, [&](unsigned char letter) { put(letter); });
  }

  void put(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *next_++ = static_cast<std::uint8_t>(value | 0x80);
    *next_++ = static_cast<std::uint8_t>(value);
  }

  Encoder& encoder_;
  std::uint8_t* next_;
};

[[gnu::noinline]] std::size_t Encoder::find_or_add(std::string_view name) {
  const std::size_t index = std::ranges::find(names_, name) - names_.begin();
  if (index == names_.size()) {
    names_.emplace_back(name);
    successors_.push_back(0);
  }
  return index;
}

[[gnu::noinline]] std::string Encoder::add_site(std::uint32_t site) {
  if (site >= numbers_.size()) numbers_.resize(site + 1);
  sites_.push_back(site);
  numbers_[site] = static_cast<std::uint32_t>(sites_.size());
  return describe_(site);
}

/// Flattened, so that the position stays in a register while bytes are stored.
[[gnu::flatten]] std::uint8_t* Encoder::encode(const Event& event, std::uint8_t* out) {
  Code code(*this, out);
  layout::event(code, event);
  return code.end();
}

void Encoder::rewind(const Mark& mark) {
  if (names_.size() > mark.names) {
    names_.resize(mark.names);
    successors_.resize(mark.names + 1);
  }
  for (; sites_.size() > mark.sites; sites_.pop_back()) numbers_[sites_.back()] = 0;
  last_name_ = mark.last_name;
  last_request_ = mark.last_request;
}

}  // namespace tryst::trace
