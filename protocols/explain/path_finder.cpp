#include "protocols/explain/path_finder.hpp"

#include <algorithm>

namespace tryst {

void PathFinder::Path::add_part(Time time, std::uint32_t line, Reason reason) {
  if (is_measured(line)) parts.add(line, reason, time - end);
  end = time;
}

void PathFinder::Path::visit(Rank rank) {
  if (visits == 0 || last_ranks[(visits - 1) % ranks_kept] != rank) {
    last_ranks[visits++ % ranks_kept] = rank;
  }
}

PathFinder::Path& PathFinder::path_of(const Processor& processor) {
  if (processor.is_nic()) return nic_path_;
  const bool is_main = processor.kind == Processor::Kind::application && processor.thread == 0;
  return is_main ? main_paths_[processor.rank]
                 : other_paths_[{processor.rank, processor.kind, processor.thread}];
}

PathFinder::Path& PathFinder::path_of(const Message& message) {
  if (message.trace_id >= message_paths_.size()) message_paths_.resize(message.trace_id + 1);
  return message_paths_[message.trace_id];
}

[[gnu::flatten]] void PathFinder::spent(const Processor& processor, Reason reason, Time duration) {
  Path& path = path_of(processor);
  path.extend(processor.clock - duration, line_of(processor),
              processor.kind == Processor::Kind::gpu ? Reason::transfer : Reason::late_sender);
  path.extend(processor.clock, line_of(processor), reason);
}

void PathFinder::follows(const Processor& later, const Processor& earlier) {
  path_of(later) = path_of(earlier);
}

[[gnu::flatten]] void PathFinder::passed_on(const Processor& processor, const Message& message,
                                            Bytes /*carried*/) {
  Path& path = path_of(message) = path_of(processor);
  visit(path, processor.rank);
}

[[gnu::flatten]] void PathFinder::left_network(const Message& message, Time now, Time contention) {
  Path& path = path_of(message);
  path.extend(now - contention, line_of(message), Reason::transfer);
  path.extend(now, line_of(message), Reason::contention);
}

[[gnu::flatten]] void PathFinder::picked_up(const Processor& processor, const Message& message) {
  Path& path = path_of(processor);
  if (processor.is_nic() || message.arrival > path.end) {
    path = path_of(message);
    path.extend(std::min(message.arrival, processor.clock), line_of(message),
                message.type().in_transit);
    visit(path, processor.rank);
  }
  // A lane reads the slices of a pass together, once the last has come.
  if (processor.kind == Processor::Kind::gpu) return;
  path.extend(processor.clock, line_of(message),
              processor.is_nic() ? Reason::contention : Reason::missing_progress);
}

void PathFinder::returned(const Processor& thread, const Operation& /*call*/) {
  const std::uint32_t mark = thread.line & outside_region;
  if (mark == marks_[thread.rank]) return;
  path_of(thread).extend(thread.clock, line_of(thread), Reason::late_sender);
  finished(thread);
  marks_[thread.rank] = mark;
}

void PathFinder::finished(const Processor& rank) {
  if (!is_measured(marks_[rank.rank])) return;
  // Not the path's end, which may lie past the death of its rank.
  if (longest_.visits > 0 && rank.clock <= last_finish_) return;
  last_finish_ = rank.clock;
  longest_ = path_of(rank);
  longest_.extend(rank.clock, line_of(rank), Reason::late_sender);
  longest_.visit(rank.rank);
}

CriticalPath PathFinder::critical_path() const {
  CriticalPath result{.parts = longest_.parts.all(), .crossings = longest_.visits - 1};
  const std::int64_t first =
      std::max<std::int64_t>(0, longest_.visits - std::ssize(longest_.last_ranks));
  for (std::int64_t visit = first; visit < longest_.visits; ++visit) {
    result.last_ranks.push_back(longest_.last_ranks[visit % Path::ranks_kept]);
  }
  return result;
}

}  // namespace tryst
