#include <vector>

#include "programs/mpi/binding/forms.hpp"
#include "programs/mpi/engine/collectives.hpp"
#include "programs/mpi/engine/inter_collectives.hpp"

namespace tryst::mpi {
namespace {

Buffer operand_in(const Buffer& sent, const Buffer& received) {
  return sent.is_in_place ? received : sent;
}

Start describe_reduce(Buffer sent, Buffer received, Count count, Datatype& type, Op& op, int root,
                      Comm& comm) {
  if (!comm.is_inter()) {
    const bool is_root = comm.rank == root;
    return intra::reduce(
        CollectiveKind::reduce, (is_root ? operand_in(sent, received) : sent).holding(count, type),
        is_root ? std::optional(received.holding(count, type)) : std::nullopt, op, root, comm);
  }
  if (root == mpi_proc_null) return exchanging({}, comm);
  if (root == mpi_root)
    return exchanging(inter::reducing_into(received.holding(count, type), op, comm), comm);
  return exchanging({.sends = inter::with_root(sent.holding(count, type), root, comm)}, comm);
}

template <CollectiveKind Kind>
Start describe_reduce_for_all(Buffer sent, Buffer received, Count count, Datatype& type, Op& op,
                              Comm& comm) {
  const Data operand = operand_in(sent, received).holding(count, type);
  if (Kind != CollectiveKind::allreduce) comm.require_intra();
  if (Kind == CollectiveKind::exscan && comm.rank == 0)
    return intra::reduce(Kind, operand, {}, op, 0, comm);
  const Data result = received.holding(count, type);
  if (!comm.is_inter()) return intra::reduce(Kind, operand, result, op, 0, comm);
  Exchange exchange = inter::reducing_into(result, op, comm);
  exchange.sends = inter::same_with_each(operand, comm);
  return exchanging(std::move(exchange), comm);
}

Blocks consecutive_blocks(const Buffer& buffer, const std::vector<std::int64_t>& counts,
                          Datatype& type) {
  std::vector<Data> each;
  for (std::int64_t first = 0; const std::int64_t count : counts) {
    each.push_back(buffer.holding(count, type).elements(first, count));
    first += count;
  }
  return Blocks(std::move(each));
}

/// A rank does not know how the other group divides the vector, so each gets all of it.
Start reduce_scatter_between_groups(const Blocks& operand, const Data& result, Op& op, Comm& comm) {
  Data whole = operand[0].elements(0, 0);
  std::int64_t before = 0;
  for (int rank = 0; rank < operand.size(); ++rank) {
    if (rank == comm.rank) before = whole.bytes();
    whole.count += operand[rank].count;
  }
  Exchange exchange = inter::reducing_into(whole, op, comm, result, before);
  exchange.sends = inter::same_with_each(whole, comm);
  return exchanging(std::move(exchange), comm);
}

Start reduce_scatter(const Blocks& operand, const Buffer& received, Op& op, Comm& comm) {
  const Data own = operand[comm.rank];
  const Data result = received.holding(own.count, *own.type);
  return comm.is_inter() ? reduce_scatter_between_groups(operand, result, op, comm)
                         : intra::reduce_scatter(operand, result, op, comm);
}

Start describe_reduce_scatter(Buffer sent, Buffer received, Counts counts, Datatype& type, Op& op,
                              Comm& comm) {
  return reduce_scatter(
      consecutive_blocks(operand_in(sent, received), list_of(counts, comm.size()), type), received,
      op, comm);
}

Start describe_reduce_scatter_block(Buffer sent, Buffer received, Count count, Datatype& type,
                                    Op& op, Comm& comm) {
  return reduce_scatter({operand_in(sent, received).holding(count, type), comm.size()}, received,
                        op, comm);
}

void reduce_locally(Buffer in, Buffer inout, Count count, Datatype& type, Op& op) {
  op.check(type);
  const Data result = inout.holding(count, type);
  const Scratch packed = result.packed();
  op.apply(result.type, count, in.holding(count, type).packed().data(), packed.data());
  result.unpack(packed.span());
}

}  // namespace

TRYST_COLLECTIVE(Reduce, reduce, describe_reduce)
TRYST_COLLECTIVE(Allreduce, allreduce, describe_reduce_for_all<CollectiveKind::allreduce>)
TRYST_COLLECTIVE(Scan, scan, describe_reduce_for_all<CollectiveKind::scan>)
TRYST_COLLECTIVE(Exscan, exscan, describe_reduce_for_all<CollectiveKind::exscan>)
TRYST_COLLECTIVE(Reduce_scatter, reduce_scatter, describe_reduce_scatter)
TRYST_COLLECTIVE(Reduce_scatter_block, reduce_scatter_block, describe_reduce_scatter_block)
TRYST_COUNTED(Reduce_local, reduce_local, reduce_locally)

TRYST_COUNTED(Op_create, op_create, [](Callback function, int commutes, Handles<Op> handle) {
  require(static_cast<bool>(function), mpi_err_arg, "the function is null");
  const auto op = std::make_shared<Op>();
  op->function = function;
  op->is_commutative = commutes != 0;
  handle.set(op);
})
TRYST_MPI(Op_free, op_free, [](Handles<Op> handle) {
  require(!handle.at().is_predefined, mpi_err_op, "a predefined operation cannot be freed");
  handle.release();
})
TRYST_MPI(Op_commutative, op_commutative, [](Op& op, Flag flag) { flag.set(op.is_commutative); })

}  // namespace tryst::mpi
