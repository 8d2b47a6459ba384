#include "traces/format/rank_writer.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include <zstd.h>

#include "traces/format/layout.hpp"

namespace tryst::trace {
namespace {

/// A reader holds one block of every rank.
constexpr std::size_t usual_block = 16 << 10;
constexpr std::size_t length_bytes = 4;

/// A little-endian length, and a Zstandard frame with its checksum.
std::string packed_block(const std::uint8_t* data, std::size_t size) {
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

/// More than the event can take.
std::size_t room_for(const Event& event) {
  constexpr std::size_t longest_number = 10;
  return 4 * layout::longest_name +
         longest_number * (32 + 5 * event.completions.size() + event.sizes.size() +
                           event.receive_sizes.size() + event.members.size());
}

}  // namespace

class RankWriter::Encoder {
 public:
  Encoder(RankWriter& writer, std::uint8_t* next) : writer_(writer), next_(next) {}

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
    const std::int64_t step = field - std::exchange(writer_.last_request_, field);
    put(step > 0 ? 2 * step : 1 - 2 * step);
  }

  /// By number. A new number is followed by the name.
  void name(std::string_view text) {
    text = text.substr(0, layout::longest_name);
    std::vector<std::string>& known = writer_.names_;
    const std::size_t before = writer_.last_name_;
    std::size_t index = writer_.successors_[before];
    if (index >= known.size() || known[index] != text) {
      index = std::ranges::find(known, text) - known.begin();
    }
    put(index);
    if (index == known.size()) {
      known.emplace_back(text);
      writer_.successors_.push_back(0);
      list(text, [&](unsigned char letter) { put(letter); });
    }
    writer_.last_name_ = writer_.successors_[before] = index;
  }

  void list(const auto& items, auto each) {
    put(items.size());
    for (const auto& item : items) each(item);
  }

 private:
  void put(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *next_++ = static_cast<std::uint8_t>(value | 0x80);
    *next_++ = static_cast<std::uint8_t>(value);
  }

  RankWriter& writer_;
  std::uint8_t* next_;
};

RankWriter::RankWriter(const Header& header, Sink sink) : sink_(std::move(sink)), successors_(1) {
  sink_(std::string(Header::magic) + " " + std::to_string(Header::format) +
        " rank=" + std::to_string(header.rank) + " ranks=" + std::to_string(header.ranks) +
        " clock=" + header.clock + " threads=" + (header.has_threads ? "1" : "0") +
        " host=" + header.host + "\n");
}

void RankWriter::write(const Event& event) {
  if (const std::size_t needed = used_ + room_for(event); block_.size() < needed) {
    block_.resize(needed + full_at_);
  }
  Encoder encoder(*this, &block_[used_]);
  layout::event(encoder, event);
  used_ = encoder.end() - block_.data();
  if (used_ >= full_at_ || event.kind == Event::Kind::end) flush();
}

void RankWriter::flush() {
  if (used_ == 0) return;
  full_at_ = std::min(2 * full_at_, usual_block);
  sink_(packed_block(block_.data(), std::exchange(used_, 0)));
}

}  // namespace tryst::trace
