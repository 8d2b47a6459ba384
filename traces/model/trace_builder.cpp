#include "traces/model/trace_builder.hpp"

#include <algorithm>
#include <utility>

#include "traces/sites/stack_text.hpp"

namespace tryst::trace {

TraceBuilder::TraceBuilder(std::string name, Header header, DescribeSite describe)
    : name_(std::move(name)),
      header_(std::move(header)),
      describe_(std::move(describe)),
      ranks_(header_.ranks) {}

RankWriter& TraceBuilder::writer_of(Rank rank) {
  Stream& stream = ranks_[rank];
  if (!stream.writer) {
    Header header = header_;
    header.rank = rank;
    stream.writer = std::make_unique<RankWriter>(
        header, [bytes = stream.bytes](std::string_view block) { *bytes += block; }, describe_);
  }
  return *stream.writer;
}

void TraceBuilder::add(Rank rank, Event event) {
  event.compute += std::exchange(ranks_[rank].compute, {});
  writer_of(rank).write(event);
  if (event.kind == Event::Kind::end) ranks_[rank].writer.reset();
}

Trace TraceBuilder::finish() && {
  std::vector<RankFile> files;
  for (Rank rank = 0; rank < header_.ranks; ++rank) {
    Stream& stream = ranks_[rank];
    if (stream.writer || stream.bytes->empty()) writer_of(rank).flush();
    stream.writer.reset();
    files.push_back({name_, stream.bytes});
  }
  return survey(name_, std::move(files));
}

DescribeSite described_by(std::shared_ptr<const SiteTable> sites) {
  return [sites = std::move(sites)](std::uint32_t site) { return text_of(sites->stack(site)); };
}

Header common_header(const Trace& trace) {
  Header header = trace.ranks.front().header;
  for (const RankSurvey& rank : trace.ranks) {
    header.has_threads |= rank.header.has_threads;
    header.ranks_per_core = std::max(header.ranks_per_core, rank.header.ranks_per_core);
  }
  return header;
}

Trace rewritten(const Trace& trace, const std::function<void(Event&)>& change) {
  TraceBuilder builder(trace.name, common_header(trace), described_by(trace.sites));
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    RankReader reader(trace.ranks[rank].file);
    for (Event event; reader.next(event);) {
      change(event);
      builder.add(rank, event);
    }
  }
  Trace copy = std::move(builder).finish();
  copy.remarks = trace.remarks;
  return copy;
}

}  // namespace tryst::trace
