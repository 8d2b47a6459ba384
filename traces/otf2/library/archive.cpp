#include "traces/otf2/library/archive.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/text.hpp"
#include "traces/otf2/library/chunks.hpp"
#include "traces/otf2/library/errors.hpp"

namespace tryst::trace::otf2 {
namespace {

struct Reading {
  RankRecords records;
  CallbackGuard guard;
};

template <auto Method, class... Fields>
OTF2_CallbackCode pass_to(OTF2_LocationRef thread, OTF2_TimeStamp time, void* data,
                          OTF2_AttributeList* /*attributes*/, Fields... fields) {
  auto* reading = static_cast<Reading*>(data);
  return reading->guard.run([&] { (reading->records.*Method)({thread, time}, fields...); });
}

/// The library passes over every other kind of record.
void set_callbacks(OTF2_GlobalEvtReaderCallbacks* set) {
  using R = RankRecords;
  OTF2_GlobalEvtReaderCallbacks_SetEnterCallback(set, pass_to<&R::enter>);
  OTF2_GlobalEvtReaderCallbacks_SetLeaveCallback(set, pass_to<&R::leave>);
  OTF2_GlobalEvtReaderCallbacks_SetMeasurementOnOffCallback(set, pass_to<&R::switch_measurement>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiSendCallback(set, pass_to<&R::send>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiRecvCallback(set, pass_to<&R::recv>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiIsendCallback(set, pass_to<&R::isend>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiIsendCompleteCallback(set, pass_to<&R::complete>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiIrecvRequestCallback(set, pass_to<&R::post>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiIrecvCallback(set, pass_to<&R::irecv>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiRequestCancelledCallback(set, pass_to<&R::complete>);
  OTF2_GlobalEvtReaderCallbacks_SetMpiCollectiveEndCallback(set, pass_to<&R::collective>);
  OTF2_GlobalEvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(set, pass_to<&R::post>);
  OTF2_GlobalEvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(set,
                                                                         pass_to<&R::icollective>);
}

/// The library opens the files itself: NAME.otf2, NAME.def, and those in the folder NAME.
void note_archive(std::filesystem::path path) {
  note_input(path);
  note_input(path.replace_extension(".def"));
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(path.replace_extension(), missing)) {
    note_input(entry);
  }
}

OTF2_Reader* open_anchor(const std::filesystem::path& anchor) {
  note_archive(anchor);
  collect_errors();
  return checked(OTF2_Reader_Open(anchor.c_str()));
}

}  // namespace

Archive::Archive(const std::filesystem::path& anchor)
    : reader_(open_anchor(anchor), OTF2_Reader_Close) {
  check(OTF2_Reader_SetSerialCollectiveCallbacks(reader_.get()));
  OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
  OTF2_Compression compression = OTF2_COMPRESSION_UNDEFINED;
  check(OTF2_Reader_GetFileSubstrate(reader_.get(), &substrate));
  check(OTF2_Reader_GetCompression(reader_.get(), &compression));
  if (substrate == OTF2_SUBSTRATE_POSIX && compression == OTF2_COMPRESSION_NONE) {
    folder_ = anchor.parent_path() / anchor.stem();
    check_whole(folder_->string() + ".def");
  }
  definitions_ = read_definitions(reader_.get());
  for (const auto& threads : definitions_.threads) {
    for (const OTF2_LocationRef thread : threads) {
      check(OTF2_Reader_SelectLocation(reader_.get(), thread));
    }
  }
  check(OTF2_Reader_OpenDefFiles(reader_.get()));
  check(OTF2_Reader_OpenEvtFiles(reader_.get()));
}

std::filesystem::path Archive::file_of(OTF2_LocationRef thread, const char* extension) const {
  return folder_ ? *folder_ / fmt::format("{}.{}", thread, extension) : std::filesystem::path();
}

void Archive::check_files(OTF2_LocationRef thread) const {
  std::uint64_t event_chunk = 0;
  std::uint64_t definition_chunk = 0;
  check(OTF2_Reader_GetChunkSize(reader_.get(), &event_chunk, &definition_chunk));
  check_whole(file_of(thread, "def"));
  check_whole(file_of(thread, "evt"));
  check_event_chunks(file_of(thread, "evt"), event_chunk);
}

/// Some writers give a thread's number of records as 0, or too low. None is shorter than 2 bytes.
std::uint64_t Archive::most_records(OTF2_LocationRef thread) const {
  std::error_code absent;
  const std::uint64_t size = std::filesystem::file_size(file_of(thread, "evt"), absent);
  if (!absent) return size / 2;
  const std::uint64_t stated = definitions_.records.at(thread);
  return stated > 0 ? std::min<std::uint64_t>(stated, INT32_MAX) : INT32_MAX;
}

/// A thread's own definitions map its numbers to the global ones. It need not have any.
void Archive::open_thread(OTF2_LocationRef thread) {
  OTF2_Reader* reader = reader_.get();
  check_files(thread);
  checked(OTF2_Reader_GetEvtReader(reader, thread));
  if (OTF2_DefReader* local = OTF2_Reader_GetDefReader(reader, thread)) {
    std::uint64_t count = 0;
    std::error_code absent;
    const std::uint64_t most = std::filesystem::file_size(file_of(thread, "def"), absent);
    check(OTF2_Reader_ReadLocalDefinitions(reader, local, most, &count));
    if (count == most) throw InputError("it is cut short within the definitions of a thread");
    check(OTF2_Reader_CloseDefReader(reader, local));
  }
  collect_errors();
}

void Archive::read_rank(Rank rank, SiteTable& sites, const RankRecords::Sink& sink) {
  OTF2_Reader* reader = reader_.get();
  for (const OTF2_LocationRef thread : definitions_.threads[rank]) open_thread(thread);
  // It merges the threads that are open by time, and closes them.
  OTF2_GlobalEvtReader* events = checked(OTF2_Reader_GetGlobalEvtReader(reader));
  const std::unique_ptr<OTF2_GlobalEvtReaderCallbacks, void (*)(OTF2_GlobalEvtReaderCallbacks*)>
      callbacks(checked(OTF2_GlobalEvtReaderCallbacks_New()), OTF2_GlobalEvtReaderCallbacks_Delete);
  set_callbacks(callbacks.get());

  Reading reading{{definitions_, rank, sites, sink}};
  check(OTF2_Reader_RegisterGlobalEvtCallbacks(reader, events, callbacks.get(), &reading));
  std::uint64_t written = 0;
  std::uint64_t most = 0;
  for (const OTF2_LocationRef thread : definitions_.threads[rank]) {
    written += definitions_.records[thread];
    most += most_records(thread);
  }
  std::uint64_t count = 0;
  reading.guard.finish(OTF2_Reader_ReadGlobalEvents(reader, events, most + 1, &count));
  check(OTF2_Reader_CloseGlobalEvtReader(reader, events));
  // At the end of a file without its mark, the library goes round what it has in memory.
  if (count > most)
    throw InputError(fmt::format("it is cut short within the records of rank {}", rank));
  if (count < written) {
    throw InputError(fmt::format("it is cut short: rank {} has {} of its {}", rank,
                                 with_commas(static_cast<std::int64_t>(count)),
                                 counted(static_cast<std::int64_t>(written), "record")));
  }
  reading.records.finish();
}

}  // namespace tryst::trace::otf2
