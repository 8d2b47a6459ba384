#include "traces/format/rank_writer.hpp"

#include <utility>

namespace tryst::trace {

RankWriter::RankWriter(const Header& header, Sink sink, DescribeSite describe)
    : sink_(std::move(sink)), encoder_(std::move(describe)) {
  sink_(first_line_of(header));
}

void RankWriter::write(const Event& event) {
  if (const std::size_t needed = used_ + encoder_.room_for(event); block_.size() < needed) {
    block_.resize(needed + used_);
  }
  used_ = encoder_.encode(event, &block_[used_]) - block_.data();
  if (used_ >= usual_block || event.kind == Event::Kind::end) flush();
}

void RankWriter::flush() {
  if (used_ > 0) sink_(packed_block(block_.data(), std::exchange(used_, 0)));
}

}  // namespace tryst::trace
