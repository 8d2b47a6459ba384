#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "programs/channel/shared_file.hpp"

namespace tryst::live {

/// The simulator's end of the file that it shares with the ranks. The file goes with the last
/// process that has it open, however that ends.
class RunFile {
 public:
  explicit RunFile(Rank ranks);
  RunFile(const RunFile&) = delete;
  RunFile& operator=(const RunFile&) = delete;
  ~RunFile();

  /// By which another process opens it.
  std::string path() const;
  Roster& roster() const { return *roster_; }

  /// Those between two positions of the rank's log.
  std::vector<Record> read_records(Rank rank, std::size_t from, std::size_t to);
  void write_reply(Rank rank, const Reply& reply);

 private:
  FileLayout layout_;
  int file_;
  Roster* roster_ = nullptr;
  std::vector<std::byte> space_;
};

}  // namespace tryst::live
