#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "programs/channel/attach.hpp"
#include "programs/channel/records.hpp"

namespace tryst::mpi {

/// A rank's end of its mailbox.
class Channel {
 public:
  Channel(live::Attachment run, Rank rank);

  live::Mailbox& mailbox() const { return mailbox_; }
  std::size_t bytes_logged() const { return mailbox_.logged; }

  void log(const live::Record& record);
  /// Sleeps until the simulator has an answer or a task. An answer empties the log.
  live::Reply await_reply();

 private:
  live::Mailbox& mailbox_;
  std::span<std::byte> log_;
  std::span<std::byte> reply_;
  std::vector<std::byte> encoded_;
};

}  // namespace tryst::mpi
