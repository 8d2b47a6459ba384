#include "traces/convert/host_only.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "traces/model/trace_builder.hpp"

namespace tryst::trace {

Trace on_hosts_only(Trace trace, std::string_view reader) {
  if (trace.has_gpu_buffers) {
    throw InputError(
        {trace.name},
        fmt::format("it has buffers on GPUs, and {} has no place for that. `tryst trace convert` "
                    "keeps them with --to tryst, or moves them to the host with -p buffer=host",
                    reader));
  }
  if (!trace.has_device_work) return trace;

  TraceBuilder builder(trace.name, common_header(trace), described_by(trace.sites));
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    std::set<RequestNumber> jobs;
    RankReader events(trace.ranks[rank].file);
    for (Event event; events.next(event);) {
      if (event.kind == Event::Kind::device) {
        builder.compute(rank, event.compute + event.device_work);
        jobs.insert(event.request);
        continue;
      }
      std::erase_if(event.completions,
                    [&](const Completion& of) { return jobs.erase(of.request) > 0; });
      builder.add(rank, event);
    }
  }
  Trace copy = std::move(builder).finish();
  copy.remarks = std::move(trace.remarks);
  copy.remarks.push_back(
      fmt::format("{}: in {}, the CPU does the work of the GPU.", trace.name, reader));
  return copy;
}

}  // namespace tryst::trace
