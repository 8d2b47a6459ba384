#include "traces/format/rank_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <type_traits>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>
#include <zstd.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "traces/format/layout.hpp"
#include "traces/format/tail.hpp"

namespace tryst::trace {
namespace {

struct Malformed {};

Rank count_in(std::string_view text) {
  const auto number = to_integer(text);
  if (!number || *number < 0 || *number > layout::any_int) {
    throw InputError("its first line is damaged");
  }
  return static_cast<Rank>(*number);
}

bool is_printable(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

/// Fields that this format does not know are passed over, so that later versions may add some.
Header parse_header(std::string_view line, int& format) {
  const std::vector<std::string_view> words = split_words(line);
  if (words.size() < 2 || words[0] != Header::magic || !is_printable(line)) {
    throw InputError("this is not a rank of a Tryst trace");
  }
  format = count_in(words[1]);
  if (format < 1 || format > Header::newest_format) {
    throw InputError(fmt::format("the trace has format {}, and this Tryst reads formats 1 to {}{}",
                                 format, Header::newest_format,
                                 format > 0 ? ": it needs a newer Tryst" : ""));
  }
  Header header{.ranks = 0};
  for (const std::string_view word : words) {
    const std::string_view key = word.substr(0, word.find('='));
    const std::string_view value = word.substr(word.find('=') + 1);
    if (key == "rank") header.rank = count_in(value);
    if (key == "ranks") header.ranks = count_in(value);
    if (key == "clock") header.clock = value;
    if (key == "threads") header.has_threads = count_in(value) != 0;
    if (key == "host") header.host = value;
    if (key == "ranks_per_core") header.ranks_per_core = std::max(count_in(value), 1);
  }
  if (header.rank >= header.ranks) throw InputError("its first line is damaged");
  return header;
}

/// Format 1 tells only by the function's name.
bool gathered_keys(std::string_view function) {
  return function.starts_with("MPI_Comm_split") || function == "MPI_Cart_sub";
}

}  // namespace

class RankReader::Decoder {
 public:
  explicit Decoder(RankReader& reader)
      : reader_(reader),
        next_(reader.block_.data() + reader.used_),
        end_(reader.block_.data() + reader.block_.size()) {}

  int format() const { return reader_.format_; }
  std::size_t left() const { return end_ - next_; }

  template <class Field>
  void number(Field& field, std::int64_t least, std::int64_t most) {
    field = static_cast<Field>(least + take(most - least));
  }
  void time(Time& field) { field = Time(take(Time::max().count() / 1000) * 1000); }

  void request(RequestNumber& field) {
    constexpr std::int64_t last = std::int64_t{1} << 56;
    const std::int64_t code = take(last);
    if (code == 0) return;
    field = reader_.last_request_ += code % 2 == 0 ? code / 2 : (1 - code) / 2;
    if (field < 1 || field > last) throw Malformed();
  }

  void name(std::string_view& field) {
    std::vector<std::string_view>& known = reader_.names_;
    const auto index = take(std::min<std::int64_t>(std::ssize(known), layout::most_names));
    if (index == std::ssize(known)) {
      std::string& text = reader_.texts_.emplace_front();
      list(text, [&](char& letter) { letter = static_cast<char>(take(127)); });
      if (text.size() > layout::longest_name || !is_printable(text)) throw Malformed();
      known.emplace_back(text);
    }
    field = known[index];
  }

  void text(std::string_view& field) {
    std::vector<std::string_view>& known = reader_.regions_;
    const auto index = take(std::ssize(known));
    if (index == std::ssize(known)) known.emplace_back(reader_.texts_.emplace_front(letters()));
    field = known[index];
  }

  void site(std::uint32_t& field) {
    const auto& numbers = reader_.file_.sites;
    const auto index = take(reader_.sites_);
    if (index == reader_.sites_) {
      std::string stack = letters();
      if (numbers && index == std::ssize(*numbers)) throw Malformed();
      if (!numbers) reader_.stacks_.push_back(std::move(stack));
      ++reader_.sites_;
    }
    field = numbers ? (*numbers)[index] : static_cast<std::uint32_t>(index + 1);
  }

  void list(auto& items, auto each) {
    for (std::int64_t count = take(layout::any_int); count > 0; --count) {
      items.push_back({});
      each(items.back());
    }
  }

 private:
  std::string letters() {
    std::string text;
    list(text, [&](char& letter) { letter = static_cast<char>(take(255)); });
    return text;
  }

  [[gnu::always_inline]] std::int64_t take(std::int64_t most) {
    if (next_ != end_ && std::cmp_less_equal(*next_, std::min<std::int64_t>(most, 0x7F)))
      return *next_++;
    return take_long(most);
  }

  std::int64_t take_long(std::int64_t most) {
    std::uint64_t value = 0;
    for (int shift = 0; next_ != end_ && shift < 63; shift += 7) {
      const std::uint64_t byte = *next_++;
      value |= (byte & 0x7F) << shift;
      if (byte >= 0x80) continue;
      if (std::cmp_greater(value, most)) break;
      return static_cast<std::int64_t>(value);
    }
    throw Malformed();
  }

  RankReader& reader_;
  const std::uint8_t* next_;
  const std::uint8_t* end_;
};

RankReader::RankReader(RankFile file) : file_(std::move(file)) {
  const std::string start = read_bytes(file_, 0, 1024);
  offset_ = start.find('\n') + 1;
  if (start.empty() || (offset_ == 0 && Header::magic.starts_with(start.substr(0, 11)))) {
    throw InputError({file_.name}, "it is cut short before its first event");
  }
  header_ =
      located({file_.name}, [&] { return parse_header(start.substr(0, offset_ - 1), format_); });
}

bool RankReader::next(Event& event) {
  if (has_ended_ || position_ == file_.most_events) return false;
  while (used_ == block_.size()) {
    if (!damage_.empty() || is_in_tail_ || !(read_block() || read_tail())) return false;
  }
  std::vector<Completion> completions = std::move(event.completions);
  completions.clear();
  event = {.completions = std::move(completions)};
  try {
    Decoder decoder(*this);
    layout::event(decoder, event);
    used_ = block_.size() - decoder.left();
  } catch (const Malformed&) {
    return stop("an event is malformed");
  }
  if (format_ == 1 && event.kind == Event::Kind::create) {
    event.creation.gathers_keys = gathered_keys(event.function);
  }
  ++position_;
  has_ended_ = event.kind == Event::Kind::end;
  return true;
}

std::string read_bytes(const RankFile& file, std::size_t offset, std::size_t size) {
  if (file.memory) return file.memory->substr(std::min(offset, file.memory->size()), size);
  std::string bytes(size, '\0');
  const int descriptor = open_input(file.name);
  const ssize_t length = pread(descriptor, bytes.data(), size, static_cast<off_t>(offset));
  const int error = errno;
  close(descriptor);
  if (length < 0) {
    throw InputError({file.name}, fmt::format("cannot read it: {}", std::strerror(error)));
  }
  bytes.resize(length);
  return bytes;
}

bool RankReader::read_block() {
  constexpr std::string_view is_cut = "the file ends inside a block";
  constexpr std::string_view is_damaged = "a block is damaged";
  const std::string prefix = read_bytes(file_, offset_, 4);
  if (prefix.empty()) return false;
  if (prefix.size() < 4) return stop(is_cut);
  std::size_t length = 0;
  for (int i = 0; i < 4; ++i) length |= std::size_t{static_cast<std::uint8_t>(prefix[i])} << 8 * i;
  if (length > layout::largest_block) return stop(is_damaged);

  const std::string frame = read_bytes(file_, offset_ + 4, length);
  if (frame.size() < length) return stop(is_cut);
  const auto size = ZSTD_getFrameContentSize(frame.data(), length);
  if (size > layout::largest_block) return stop(is_damaged);
  block_.resize(size);
  if (ZSTD_decompress(block_.data(), size, frame.data(), length) != size) return stop(is_damaged);
  used_ = 0;
  offset_ += 4 + length;
  return true;
}

/// It stands in for a block that is missing, or that the rank did not live to write whole.
bool RankReader::read_tail() {
  const std::shared_ptr<const std::string> tail = std::exchange(file_.tail, {});
  TailHead head;
  if (!tail || tail->size() < sizeof head) return false;
  std::memcpy(static_cast<void*>(&head), tail->data(), sizeof head);
  if (head.offset != offset_) return false;
  const std::string_view events = std::string_view(*tail).substr(sizeof head, head.length);
  block_.assign(events.begin(), events.end());
  used_ = 0;
  damage_.clear();
  is_in_tail_ = true;
  return true;
}

bool RankReader::stop(std::string_view damage) {
  damage_ = damage;
  block_.clear();
  used_ = 0;
  return false;
}

}  // namespace tryst::trace
