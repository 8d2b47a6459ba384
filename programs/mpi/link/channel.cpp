#include "programs/mpi/link/channel.hpp"

#include <algorithm>
#include <new>

#include "programs/channel/encoding.hpp"

namespace tryst::mpi {

Channel::Channel(live::Attachment run, Rank rank) : mailbox_(run.roster->mailbox(rank)) {
  constexpr std::size_t half = live::FileLayout::post_bytes;
  void* post = mmap(nullptr, 2 * half, PROT_READ | PROT_WRITE, MAP_SHARED, run.file,
                    live::FileLayout{run.roster->ranks}.post_of(rank));
  if (post == MAP_FAILED) throw std::bad_alloc();
  log_ = {static_cast<std::byte*>(post), half};
  reply_ = {log_.data() + half, half};
  mailbox_.process = getpid();
}

void Channel::log(const live::Record& record) {
  live::encode(record, encoded_);
  if (encoded_.size() > log_.size() - bytes_logged()) throw live::RecordTooLong();
  std::ranges::copy(encoded_, log_.data() + bytes_logged());
  mailbox_.logged += encoded_.size();
}

live::Reply Channel::await_reply() {
  mailbox_.state = live::Mailbox::State::waiting;
  mailbox_.for_simulator.ring();
  mailbox_.for_rank.await();
  return live::Decoder(reply_).take<live::Reply>();
}

}  // namespace tryst::mpi
