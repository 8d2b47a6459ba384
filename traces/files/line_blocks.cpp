#include "traces/files/line_blocks.hpp"

#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <zlib.h>

#include "sim/cancellation.hpp"
#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/units.hpp"

namespace tryst {
namespace {

constexpr Bytes block_size = 128_KiB;
constexpr Bytes longest_line = 64_MiB;

}  // namespace

void LineBlocks::Close::operator()(gzFile_s* file) const { gzclose(file); }

LineBlocks::LineBlocks(const std::filesystem::path& path)
    : name_(path), file_(gzdopen(open_input(path), "rb")), buffer_(block_size.count(), '\0') {}

std::string_view LineBlocks::next() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  while (begin_ == 0) {
    if (!read_more()) {
      if (end_ == 0) return {};
      buffer_[end_++] = '\n';
    }
    begin_ = std::string_view(buffer_.data(), end_).rfind('\n') + 1;
  }
  std::string_view block(buffer_.data(), begin_);
  if (std::exchange(is_first_, false) && block.starts_with("\xEF\xBB\xBF")) block.remove_prefix(3);
  return block;
}

bool LineBlocks::read_more() {
  stop_if_cancelled();
  if (end_ == buffer_.size()) {
    if (std::cmp_greater_equal(end_, longest_line.count())) {
      throw InputError({name_}, fmt::format("a line is longer than {}", to_string(longest_line)));
    }
    buffer_.resize(2 * end_);
  }
  const int size =
      gzread(file_.get(), &buffer_[end_], static_cast<unsigned>(buffer_.size() - end_));
  int error = Z_OK;
  const std::string message = gzerror(file_.get(), &error);
  // zlib's message begins with the descriptor, as in "<fd:3>: ".
  if (error != Z_OK) throw InputError({name_}, message.substr(message.find(' ') + 1));
  end_ += size;
  return size > 0;
}

}  // namespace tryst
