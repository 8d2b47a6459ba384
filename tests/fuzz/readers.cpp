#include "tests/fuzz/readers.hpp"

#include <array>
#include <cstring>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "machine/exchange/node_import.hpp"
#include "machine/gpu_layout.hpp"
#include "sim/error.hpp"
#include "traces/chakra/graph_run.hpp"
#include "traces/convert/host_only.hpp"
#include "traces/goal/reader.hpp"
#include "traces/goal/writer.hpp"
#include "traces/model/trace_builder.hpp"
#include "traces/replay/replay.hpp"
#include "traces/simgrid/simgrid.hpp"
#include "traces/summary.hpp"
#include "validate/fitting/job/gpu_fit.hpp"
#ifdef TRYST_HAS_OTF2
#include "traces/otf2/library/rank_records.hpp"
#endif

namespace tryst {
namespace {

constexpr Limits few_ranks{.ranks = 64};

std::string file_with(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) < 0) std::abort();
  return fmt::format("/proc/self/fd/{}", file);
}

/// The GOAL writer draws a replay's operations, and plans its collectives.
void draw(trace::Trace trace) {
  trace::summarise(trace);
  trace = trace::replayable(std::move(trace), {.partial = true});
  trace = trace::on_hosts_only(std::move(trace), "GOAL");
  const std::vector<Locality> localities(trace.size());
  Planner planner({}, localities);
  trace::write_goal(trace, "/dev/null", {planner});
}

/// A separator parts the ranks. A fuzzer would never find a block's checksum, so what follows a "~"
/// is packed for it.
trace::Trace tryst_trace(std::string_view bytes) {
  constexpr std::string_view separator = "|next|";
  std::vector<trace::RankFile> files;
  for (std::size_t end = 0; end != std::string_view::npos && files.size() < 8;) {
    end = bytes.find(separator);
    const std::string_view part = bytes.substr(0, end);
    if (end != std::string_view::npos) bytes.remove_prefix(end + separator.size());
    std::string file(part.substr(0, part.find('~')));
    if (file.size() < part.size()) {
      const std::string_view events = part.substr(file.size() + 1);
      std::string frame(ZSTD_compressBound(events.size()), '\0');
      frame.resize(ZSTD_compress(frame.data(), frame.size(), events.data(), events.size(), 1));
      for (int i = 0; i < 4; ++i) file += static_cast<char>(frame.size() >> (8 * i));
      file += frame;
    }
    files.push_back({"input", std::make_shared<std::string>(file)});
  }
  return trace::survey("input", files);
}

void draw_goal(std::string_view bytes) {
  const Workload workload = read_goal(file_with(bytes), few_ranks);
  const auto program = workload.start({});
  for (Rank rank = 0; rank < *workload.ranks; ++rank) {
    for (Batch batch; !batch.is_last;) program->next(rank, batch);
  }
}

/// As the one rank of a job, in which whatever it asks about is complete.
void draw_chakra(std::string_view bytes) {
  const chakra::Execution execution{{chakra::read_graph(bytes)}};
  const Communicators communicators(1);
  chakra::GraphRun run(execution, communicators, 0);
  for (Batch batch; !batch.is_last;) {
    batch.statuses.assign(batch.requests.size(), {.complete = true});
    run.next(batch);
  }
}

void describe_by_measurements(std::string_view bytes) {
  const Measurements measurements = read_measurements({file_with(bytes)}, {4, 4});
  Machine machine;
  values_in(measurements.peer_tests, machine);
  machine.protocols.gpu.node = {.count = 4, .link_bandwidth = Rate(50e9)};
  wiring_in(measurements.cases, machine);
}

void describe_by_hwloc(std::string_view bytes) {
  Machine machine;
  import_node(std::string(bytes), "input", machine);
  check_gpus(machine);
}

#ifdef TRYST_HAS_OTF2
/// The OTF2 library parses the files. Ours is what follows, so 8 bytes are one of rank 0's records.
trace::Trace otf2_trace(std::string_view bytes) {
  using namespace trace::otf2;
  const Definitions definitions{
      .ticks_per_second = 1e9,
      .regions = {{0, {"MPI_Init"}},
                  {1, {"MPI_Test"}},
                  {2, {"MPI_Ssend"}},
                  {3, {"MPI_Put", OTF2_REGION_ROLE_RMA}},
                  {4, {"MPI_Finalize"}}},
      .functions = {{5, {{.function = "f", .is_thin = true}}}, {6, {{.function = "mine"}, true}}},
      .comms = {{0, {{0}}}, {1, {{0}, true}}, {2, {}}},
      .threads = {{0, 1}}};
  const auto sites = std::make_shared<SiteTable>();
  trace::TraceBuilder builder("input", {}, trace::described_by(sites));
  RankRecords records(definitions, 0, *sites, [&](Found& found) {
    if (found.event.kind == trace::Event::Kind::collective) {
      VolumeSolver solver;
      solver.add(found.event, found.volume, 0, 1);
      solver.solve(found.event, 0, 1);
    }
    builder.add(0, found.event);
  });
  for (std::array<std::uint8_t, 8> record{}; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::memcpy(record.data(), bytes.data(), 8);
    const auto [kind, thread, time, what, peer, comm, size, id] = record;
    const Stamp at{thread % 2U, time};
    const std::uint64_t length = std::uint64_t{size} << (id % 64);
    switch (kind % 11) {
        // clang-format off
      case 0: records.enter(at, what % 8); break;
      case 1: records.leave(at, what % 8); break;
      case 2: records.switch_measurement(at, what % 3); break;
      case 3: records.send(at, peer / 250, comm % 4, what, length); break;
      case 4: records.recv(at, peer / 250, comm % 4, what, length); break;
      case 5: records.isend(at, peer / 250, comm % 4, what, length, id); break;
      case 6: records.irecv(at, peer / 250, comm % 4, what, length, id); break;
      case 7: records.collective(at, what % 24, comm % 4, peer / 250, length, size); break;
      case 8: records.icollective(at, what % 24, comm % 4, peer / 250, size, length, id); break;
      case 9: records.post(at, id); break;
      default: records.complete(at, id);
        // clang-format on
    }
  }
  records.finish();
  return std::move(builder).finish();
}
#endif

}  // namespace

bool read_any_bytes(std::string_view reader, std::string_view bytes) try {
  if (reader == "goal") draw_goal(bytes);
  if (reader == "tryst") draw(tryst_trace(bytes));
  if (reader == "chakra") draw_chakra(bytes);
  if (reader == "measurements") describe_by_measurements(bytes);
  if (reader == "hwloc") describe_by_hwloc(bytes);
  if (reader == "simgrid") draw(trace::read_simgrid(file_with(bytes), few_ranks));
#ifdef TRYST_HAS_OTF2
  if (reader == "otf2") draw(otf2_trace(bytes));
#endif
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace tryst
