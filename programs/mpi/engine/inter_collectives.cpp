#include "programs/mpi/engine/inter_collectives.hpp"

namespace tryst::mpi::inter {

Transfers with_root(const Data& data, int root, const Comm& comm) {
  return {{checked_index(root, comm.peers(), mpi_err_root, "root"), data}};
}

Transfers with_each(const Blocks& blocks) {
  Transfers transfers(blocks.size());
  for (int peer = 0; peer < blocks.size(); ++peer) transfers[peer] = {peer, blocks[peer]};
  return transfers;
}

Transfers same_with_each(const Data& data, const Comm& comm) {
  return with_each(Blocks(std::vector(comm.peers(), data)));
}

Exchange reducing_into(const Data& result, Op& op, const Comm& comm) {
  return reducing_into(result, op, comm, result, 0);
}

Exchange reducing_into(const Data& whole, Op& op, const Comm& comm, const Data& result,
                       std::int64_t skipped) {
  op.check(*whole.type);
  const auto space = std::make_shared<Scratch>(whole.bytes() * comm.peers());
  const Blocks operands(Data::of_bytes(space->data(), whole.bytes()), comm.peers());
  const auto reduce = [whole, result, skipped, operands, space, op = op.share()] {
    for (int peer = 1; peer < operands.size(); ++peer) {
      op->apply(whole.type, whole.count, operands[peer - 1].span().data(),
                operands[peer].span().data());
    }
    result.unpack(operands[operands.size() - 1].span().subspan(skipped));
  };
  return {.receives = with_each(operands), .finish = reduce};
}

}  // namespace tryst::mpi::inter
