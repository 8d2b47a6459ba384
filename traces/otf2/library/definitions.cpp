#include "traces/otf2/library/definitions.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "sim/error.hpp"
#include "traces/format/layout.hpp"
#include "traces/otf2/library/errors.hpp"
#include "traces/sites/debug_info.hpp"

namespace tryst::trace::otf2 {
namespace {

class DefinitionReader {
 public:
  Definitions read(OTF2_Reader* reader) && {
    const std::unique_ptr<OTF2_GlobalDefReaderCallbacks, void (*)(OTF2_GlobalDefReaderCallbacks*)>
        callbacks(checked(OTF2_GlobalDefReaderCallbacks_New()),
                  OTF2_GlobalDefReaderCallbacks_Delete);
    using Self = DefinitionReader;
    auto* set = callbacks.get();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(set, to<&Self::clock>);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(set, to<&Self::string>);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(set, to<&Self::region>);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(set, to<&Self::location>);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(set, to<&Self::group>);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(set, to<&Self::comm>);

    OTF2_GlobalDefReader* global = checked(OTF2_Reader_GetGlobalDefReader(reader));
    check(OTF2_Reader_RegisterGlobalDefCallbacks(reader, global, set, this));
    std::uint64_t count = 0;
    std::uint64_t stated = 0;
    check(OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &stated));
    guard_.finish(OTF2_Reader_ReadGlobalDefinitions(reader, global, stated + 1, &count));
    if (count != stated) throw InputError("it is cut short within its definitions");
    if (rank_locations_.empty()) throw InputError("the trace has no MPI ranks");
    if (result_.ticks_per_second < 1) throw InputError("the trace has no clock");
    find_threads();
    check_comms();
    char* creator = nullptr;
    check(OTF2_Reader_GetCreator(reader, &creator));
    result_.is_own = creator != nullptr && creator == own_creator;
    std::free(creator);
    return std::move(result_);
  }

 private:
  template <auto Method, class... Fields>
  static OTF2_CallbackCode to(void* data, Fields... fields) {
    auto* self = static_cast<DefinitionReader*>(data);
    return self->guard_.run([&] { (self->*Method)(fields...); });
  }

  void clock(std::uint64_t resolution, std::uint64_t /*offset*/, std::uint64_t /*length*/,
             std::uint64_t /*date*/) {
    result_.ticks_per_second = static_cast<double>(resolution);
  }

  void string(OTF2_StringRef self, const char* text) { strings_[self] = text; }

  void region(OTF2_RegionRef self, OTF2_StringRef name, OTF2_StringRef /*canonical*/,
              OTF2_StringRef /*description*/, OTF2_RegionRole role, OTF2_Paradigm paradigm,
              OTF2_RegionFlag /*flags*/, OTF2_StringRef file, std::uint32_t first_line,
              std::uint32_t last_line) {
    if (paradigm != OTF2_PARADIGM_MPI && role != OTF2_REGION_ROLE_ARTIFICIAL &&
        paradigm != OTF2_PARADIGM_MEASUREMENT_SYSTEM && !strings_[name].empty()) {
      constexpr std::uint32_t most_thin_lines = 10;
      const bool is_users = paradigm == OTF2_PARADIGM_USER;
      const std::string bare = paradigm == OTF2_PARADIGM_COMPILER ? bare_name(strings_[name]) : "";
      result_.functions[self] = {
          {.function = bare.empty() ? strings_[name] : bare,
           .file = strings_[file],
           .line = first_line,
           .is_thin = !is_users && first_line > 0 && last_line > first_line &&
                      last_line - first_line <= most_thin_lines && bare != "main"},
          is_users};
    }
    std::string text = strings_[name].substr(0, layout::longest_name / 2);
    if (paradigm != OTF2_PARADIGM_MPI || !text.starts_with("MPI_")) return;
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '_');
    result_.regions[self] = {text, role};
  }

  void location(OTF2_LocationRef self, OTF2_StringRef /*name*/, OTF2_LocationType type,
                std::uint64_t records, OTF2_LocationGroupRef process) {
    result_.records[self] = records;
    process_of_[self] = process;
    if (type == OTF2_LOCATION_TYPE_CPU_THREAD) threads_of_[process].push_back(self);
  }

  void group(OTF2_GroupRef self, OTF2_StringRef /*name*/, OTF2_GroupType type,
             OTF2_Paradigm paradigm, OTF2_GroupFlag flags, std::uint32_t size,
             const std::uint64_t* members) {
    if (paradigm != OTF2_PARADIGM_MPI) return;
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) rank_locations_.assign(members, members + size);
    if (type == OTF2_GROUP_TYPE_COMM_SELF) groups_[self] = {};
    if (type != OTF2_GROUP_TYPE_COMM_GROUP || size == 0) return;
    Comm& entry =
        groups_[self] = {.has_world_peers = (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0};
    for (std::uint32_t i = 0; i < size; ++i) {
      entry.members.push_back(static_cast<Rank>(std::min<std::uint64_t>(members[i], INT32_MAX)));
    }
  }

  void comm(OTF2_CommRef self, OTF2_StringRef /*name*/, OTF2_GroupRef members,
            OTF2_CommRef /*parent*/, OTF2_CommFlag /*flags*/) {
    if (groups_.contains(members) && self < INT32_MAX) result_.comms[self] = groups_[members];
  }

  void find_threads() {
    for (const OTF2_LocationRef main : rank_locations_) {
      auto process = process_of_.extract(main);
      if (!process) throw InputError("a rank's location is not defined, or is another rank's too");
      std::vector<OTF2_LocationRef>& threads = result_.threads.emplace_back(1, main);
      for (const OTF2_LocationRef thread : std::exchange(threads_of_[process.mapped()], {})) {
        if (process_of_.erase(thread) > 0) threads.push_back(thread);
      }
    }
  }

  void check_comms() {
    const auto ranks = std::ssize(rank_locations_);
    for (const auto& [self, entry] : result_.comms) {
      const std::vector<Rank>& members = entry.members;
      if (std::ranges::any_of(members, [&](Rank member) { return member >= ranks; })) {
        throw InputError("a communicator has a member that is not a rank");
      }
      if (!result_.world && std::ssize(members) == ranks && std::ranges::is_sorted(members)) {
        result_.world = self;
      }
    }
  }

  CallbackGuard guard_;
  Definitions result_;
  std::map<OTF2_StringRef, std::string> strings_;
  std::map<OTF2_GroupRef, Comm> groups_;
  std::map<OTF2_LocationRef, OTF2_LocationGroupRef> process_of_;
  std::map<OTF2_LocationGroupRef, std::vector<OTF2_LocationRef>> threads_of_;
  std::vector<OTF2_LocationRef> rank_locations_;
};

}  // namespace

Definitions read_definitions(OTF2_Reader* reader) { return DefinitionReader().read(reader); }

}  // namespace tryst::trace::otf2
