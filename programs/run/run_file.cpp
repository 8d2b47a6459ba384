#include "programs/run/run_file.hpp"

#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "programs/channel/encoding.hpp"
#include "sim/error.hpp"

namespace tryst::live {
namespace {

[[noreturn]] void refuse_shared_memory() {
  throw InputError(
      fmt::format("the ranks' shared memory cannot be used: {}", std::strerror(errno)));
}

}  // namespace

RunFile::RunFile(Rank ranks) : layout_{ranks}, file_(memfd_create("tryst", MFD_CLOEXEC)) {
  void* memory =
      ftruncate(file_, layout_.store_of(ranks)) != 0
          ? MAP_FAILED
          : mmap(nullptr, layout_.roster_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0);
  if (memory == MAP_FAILED) {
    close(file_);
    refuse_shared_memory();
  }
  roster_ = new (memory) Roster{.ranks = ranks, .simulator = getpid()};
  std::uninitialized_default_construct_n(&roster_->mailbox(0), ranks);
}

RunFile::~RunFile() {
  munmap(roster_, layout_.roster_bytes());
  close(file_);
}

std::string RunFile::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_); }

std::vector<Record> RunFile::read_records(Rank rank, std::size_t from, std::size_t to) {
  if (to < from || to > FileLayout::post_bytes) throw RecordTooLong();
  space_.resize(to - from);
  const off_t start = layout_.post_of(rank) + static_cast<off_t>(from);
  if (pread(file_, space_.data(), space_.size(), start) != std::ssize(space_))
    refuse_shared_memory();
  std::vector<Record> records;
  for (Decoder decoder(space_); decoder.left() > 0;) records.push_back(decoder.take<Record>());
  return records;
}

void RunFile::write_reply(Rank rank, const Reply& reply) {
  encode(reply, space_);
  const off_t start = layout_.post_of(rank) + FileLayout::post_bytes;
  if (space_.size() > FileLayout::post_bytes) throw RecordTooLong();
  if (pwrite(file_, space_.data(), space_.size(), start) != std::ssize(space_))
    refuse_shared_memory();
}

}  // namespace tryst::live
