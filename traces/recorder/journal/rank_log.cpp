#include "traces/recorder/journal/rank_log.hpp"

#include "traces/sites/capture/call_stacks.hpp"

namespace tryst::recorder {

RankLog::RankLog(const std::filesystem::path& folder, const trace::Header& header)
    : file_(folder / trace::file_name_of(header.rank)),
      tail_(folder / trace::tail_name_of(header.rank)),
      encoder_(stacks::describe) {
  file_.append(trace::first_line_of(header));
  tail_.set_offset(file_.size());
}

std::size_t RankLog::add(const trace::Event& event, std::size_t at) {
  std::uint8_t* start = tail_.room(at + encoder_.room_for(event));
  const std::size_t end = encoder_.encode(event, start + at) - start;
  tail_.set_length(end);
  return end;
}

void RankLog::write(const trace::Event& event) {
  retract();
  used_ = add(event, used_);
}

void RankLog::write_ahead(const trace::Event& event) {
  if (!mark_) {
    mark_ = encoder_.mark();
    ahead_ = used_;
  }
  ahead_ = add(event, ahead_);
}

void RankLog::retract() {
  if (!mark_) return;
  tail_.set_length(used_);
  encoder_.rewind(*mark_);
  mark_.reset();
}

void RankLog::flush() {
  retract();
  if (used_ == 0) return;
  file_.append(trace::packed_block(tail_.room(used_), used_));
  tail_.set_length(used_ = 0);
  tail_.set_offset(file_.size());
}

void RankLog::close() {
  flush();
  tail_.remove();
}

}  // namespace tryst::recorder
