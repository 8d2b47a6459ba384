#pragma once

#include <filesystem>
#include <memory>

#include "traces/otf2/library/definitions.hpp"
#include "traces/otf2/library/rank_records.hpp"

namespace tryst::trace::otf2 {

/// An archive that is open for reading each rank once. Only that rank's files are open meanwhile.
/// It throws InputErrors with no location.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& anchor);

  const Definitions& definitions() const { return definitions_; }

  void read_rank(Rank rank, const RankRecords::Sink& sink);

 private:
  void open_thread(OTF2_LocationRef thread);

  std::unique_ptr<OTF2_Reader, OTF2_ErrorCode (*)(OTF2_Reader*)> reader_;
  Definitions definitions_;
};

}  // namespace tryst::trace::otf2
