#include <algorithm>
#include <array>
#include <memory>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/text.hpp"
#include "traces/convert/losses.hpp"
#include "traces/otf2/library/archive.hpp"
#include "traces/otf2/library/chunks.hpp"
#include "traces/otf2/library/errors.hpp"
#include "traces/otf2/library/record_writer.hpp"
#include "traces/otf2/otf2.hpp"

namespace tryst::trace {
namespace otf2 {
namespace {

/// A rank is a process with one thread, and both have its number.
class DefinitionWriter {
 public:
  explicit DefinitionWriter(OTF2_Archive* archive)
      : writer_(checked(OTF2_Archive_GetGlobalDefWriter(archive))) {}

  void write(const Trace& trace, const Used& used, const std::vector<std::uint64_t>& records) {
    check(OTF2_GlobalDefWriter_WriteClockProperties(writer_, 1'000'000'000, first_time,
                                                    used.last_time - first_time + 1,
                                                    OTF2_UNDEFINED_TIMESTAMP));
    write_ranks(records);
    std::map<OTF2_RegionRef, std::pair<std::string, OTF2_RegionRole>> regions;
    for (const auto& [name, region] : used.regions) regions[region.number] = {name, region.role};
    for (const auto& [number, region] : regions) {
      const OTF2_StringRef name = text(region.first);
      const bool is_users = region.second == OTF2_REGION_ROLE_CODE;
      check(OTF2_GlobalDefWriter_WriteRegion(writer_, number, name, name, text(""), region.second,
                                             is_users ? OTF2_PARADIGM_USER : OTF2_PARADIGM_MPI,
                                             OTF2_REGION_FLAG_NONE, text(is_users ? "" : "MPI"), 0,
                                             0));
    }
    write_comms(trace);
  }

 private:
  OTF2_StringRef text(const std::string& value) {
    const auto [entry, is_new] =
        strings_.try_emplace(value, static_cast<OTF2_StringRef>(strings_.size()));
    if (is_new) check(OTF2_GlobalDefWriter_WriteString(writer_, entry->second, value.c_str()));
    return entry->second;
  }

  void write_ranks(const std::vector<std::uint64_t>& records) {
    const OTF2_StringRef machine = text("machine");
    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer_, 0, machine, machine,
                                                   OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (std::uint32_t rank = 0; rank < records.size(); ++rank) {
      check(OTF2_GlobalDefWriter_WriteLocationGroup(
          writer_, rank, text(fmt::format("MPI Rank {}", rank)), OTF2_LOCATION_GROUP_TYPE_PROCESS,
          0, OTF2_UNDEFINED_LOCATION_GROUP));
      check(OTF2_GlobalDefWriter_WriteLocation(writer_, rank, text("Master thread"),
                                               OTF2_LOCATION_TYPE_CPU_THREAD, records[rank], rank));
    }
  }

  void write_group(OTF2_GroupRef number, OTF2_GroupType type, const Communicator& comm) {
    std::vector<std::uint64_t> members(comm.size());
    for (Rank rank = 0; rank < comm.size(); ++rank) members[rank] = comm.to_world(rank);
    check(OTF2_GlobalDefWriter_WriteGroup(writer_, number, text(""), type, OTF2_PARADIGM_MPI,
                                          OTF2_GROUP_FLAG_NONE, comm.size(), members.data()));
  }

  void write_comms(const Trace& trace) {
    CommId last = CommId::world;
    for (const RankSurvey& rank : trace.ranks) {
      for (const CommId joined : rank.joined) last = std::max(last, joined);
    }
    write_group(0, OTF2_GROUP_TYPE_COMM_LOCATIONS, trace.communicators[CommId::world]);
    for (OTF2_CommRef comm = 0; comm <= static_cast<OTF2_CommRef>(last); ++comm) {
      write_group(comm + 1, OTF2_GROUP_TYPE_COMM_GROUP,
                  trace.communicators[static_cast<CommId>(comm)]);
      check(OTF2_GlobalDefWriter_WriteComm(writer_, comm, text(comm == 0 ? "MPI_COMM_WORLD" : ""),
                                           comm + 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
    }
  }

  OTF2_GlobalDefWriter* writer_;
  std::map<std::string, OTF2_StringRef> strings_;
};

constexpr OTF2_FlushCallbacks always_flush{
    .otf2_pre_flush = [](void*, OTF2_FileType, OTF2_LocationRef, void*, bool) -> OTF2_FlushType {
      return OTF2_FLUSH;
    }};

Used write_archive(const Trace& trace, const std::filesystem::path& folder) {
  collect_errors();
  // A definition must fit in one chunk, and the world's lists every rank.
  const auto definition_chunk =
      std::clamp<std::uint64_t>(10ULL * trace.size(), OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
  std::unique_ptr<OTF2_Archive, OTF2_ErrorCode (*)(OTF2_Archive*)> owner(
      checked(OTF2_Archive_Open(folder.c_str(), "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                definition_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE)),
      OTF2_Archive_Close);
  OTF2_Archive* archive = owner.get();
  check(OTF2_Archive_SetFlushCallbacks(archive, &always_flush, nullptr));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
  check(OTF2_Archive_SetCreator(archive, std::string(own_creator).c_str()));
  check(OTF2_Archive_OpenEvtFiles(archive));
  check(OTF2_Archive_OpenDefFiles(archive));

  Used used;
  std::vector<std::uint64_t> records(trace.size());
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    OTF2_EvtWriter* writer = checked(OTF2_Archive_GetEvtWriter(archive, rank));
    write_records(trace, rank, writer, used);
    check(OTF2_EvtWriter_GetNumberOfEvents(writer, &records[rank]));
    check(OTF2_Archive_CloseEvtWriter(archive, writer));
    check(OTF2_Archive_CloseDefWriter(archive, checked(OTF2_Archive_GetDefWriter(archive, rank))));
  }
  check(OTF2_Archive_CloseEvtFiles(archive));
  check(OTF2_Archive_CloseDefFiles(archive));
  DefinitionWriter(archive).write(trace, used, records);
  check(OTF2_Archive_Close(owner.release()));
  // The library reports some writes that fail only to its callback, and others not at all.
  check_unreported();
  const Peek peek;
  check_whole(folder / "traces.def");
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    check_whole(folder / "traces" / fmt::format("{}.def", rank));
    check_whole(folder / "traces" / fmt::format("{}.evt", rank));
  }
  const Archive readable(folder / "traces.otf2");
  return used;
}

}  // namespace
}  // namespace otf2

std::vector<std::string> write_otf2(const Trace& trace, const std::filesystem::path& folder) {
  const otf2::Used used = located({trace.name}, [&] { return otf2::write_archive(trace, folder); });
  using enum Feature;
  std::vector<std::string> lost = losses(trace, "Tryst's OTF2",
                                         std::array{derived_type, probe, polls, wildcard, access,
                                                    lock, fence, algorithm, alltoallv, creation});
  if (used.uncompleted_receives > 0) {
    lost.push_back(fmt::format(
        "{}: OTF2 has no message for a receive that is freed or never waited for, so the output "
        "lacks {}, and a sender may wait for ever.",
        trace.name, counted(used.uncompleted_receives, "such receive")));
  }
  return lost;
}

}  // namespace tryst::trace
