#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "traces/otf2/library/definitions.hpp"
#include "traces/otf2/library/rank_records.hpp"

namespace tryst::trace::otf2 {

/// An archive that is open for reading each rank once. Only that rank's files are open meanwhile.
/// It throws InputErrors with no location.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& anchor);

  const Definitions& definitions() const { return definitions_; }

  void read_rank(Rank rank, SiteTable& sites, const RankRecords::Sink& sink);

 private:
  void check_files(OTF2_LocationRef thread) const;
  void open_thread(OTF2_LocationRef thread);
  std::uint64_t most_records(OTF2_LocationRef thread) const;
  std::filesystem::path file_of(OTF2_LocationRef thread, const char* extension) const;

  std::unique_ptr<OTF2_Reader, OTF2_ErrorCode (*)(OTF2_Reader*)> reader_;
  /// Where the threads' files are, unless they are compressed or in a container.
  std::optional<std::filesystem::path> folder_;
  Definitions definitions_;
};

}  // namespace tryst::trace::otf2
