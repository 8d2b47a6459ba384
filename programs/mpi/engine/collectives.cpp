#include "programs/mpi/engine/collectives.hpp"

#include <algorithm>
#include <utility>

#include "programs/mpi/link/link.hpp"

namespace tryst::mpi::intra {
namespace {

using Kind = CollectiveKind;

/// One rank's part in a collective.
struct Part {
  live::record::Collective record;
  std::vector<Data> given;
  std::vector<Data> wanted;
  /// Of a reduction: the operation, and the elements that each rank gives.
  std::shared_ptr<Op> op;
  Data operand;

  Part(Kind kind, Comm& comm, int root = 0) {
    record.arguments = {.kind = kind,
                        .root = checked_index(root, comm.size(), mpi_err_root, "root"),
                        .comm = comm.context()};
  }

  void size_by(const Blocks& blocks) {
    record.arguments.size = blocks.even_size();
    record.sizes = blocks.uneven_sizes();
  }

  /// In gatherv and scatterv, a rank that is not the root knows its own size alone.
  void size_by(const Data& own, const Comm& comm) {
    const Kind kind = record.arguments.kind;
    if (kind == Kind::gatherv || kind == Kind::scatterv) record.sizes.resize(comm.size());
    (record.sizes.empty() ? record.arguments.size : record.sizes[comm.rank]) = Bytes(own.bytes());
  }

  void reduce_by(Op& operation, const Data& elements) {
    require(operation.reduction < Reduction::replace, mpi_err_op, "that operation is only for RMA");
    operation.check(*elements.type);
    op = operation.share();
    operand = elements;
    given = {elements};
    record.arguments.reduction = static_cast<std::uint8_t>(op->reduction);
    if (elements.bytes() > 0) record.arguments.element_size = Bytes(elements.type->size);
  }
};

void check_own_block(const Data& sent, const Data& received) {
  if (sent.bytes() == received.bytes()) return;
  throw Error{mpi_err_truncate, "the rank sends itself " + std::to_string(sent.bytes()) +
                                    " B, but its counts say that it receives " +
                                    std::to_string(received.bytes()) + " B from each rank"};
}

Parcel joined(std::span<const Parcel> inputs, ParcelStore& parcels) {
  const Scratch all = parcels.read(inputs);
  const Parcel result = parcels.allocate(std::ssize(all.span()));
  parcels.write(result, all.data());
  return result;
}

/// In the order of the ranks, so that any operation is right. A scan keeps each step's result.
Parcel reduced(const Part& part, std::span<const Parcel> inputs, ParcelStore& parcels) {
  const Kind kind = part.record.arguments.kind;
  const bool keeps_steps = kind == Kind::scan || kind == Kind::exscan;
  const std::int64_t bytes = part.operand.bytes();
  const Parcel result = parcels.allocate(bytes * (keeps_steps ? std::ssize(inputs) : 1));
  Scratch so_far(bytes);
  Scratch next(bytes);
  for (std::int64_t i = 0; i < std::ssize(inputs); ++i) {
    parcels.read(inputs[i].part(0, bytes), next.data());
    if (i > 0) part.op->apply(part.operand.type, part.operand.count, so_far.data(), next.data());
    std::swap(so_far, next);
    if (keeps_steps) parcels.write(result.part(i * bytes, bytes), so_far.data());
  }
  if (!keeps_steps) parcels.write(result, so_far.data());
  return result;
}

Start start_of(Part described) {
  described.record.arguments.is_strided = !std::ranges::all_of(described.given, &Data::is_dense) ||
                                          !std::ranges::all_of(described.wanted, &Data::is_dense);
  return [part = std::make_shared<const Part>(std::move(described))](Request& request, Form form) {
    Link& link = Link::enter();
    ParcelStore& parcels = link.parcels();
    live::record::Collective record = part->record;
    record.arguments.data = parcels.deposit(part->given);
    record.arguments.form = form;
    record.arguments.request = link.open_slot(
        {[part, &parcels](std::span<const Parcel> parts) { parcels.collect(parts, part->wanted); },
         [part, &parcels](std::span<const Parcel> inputs) {
           return part->op ? reduced(*part, inputs, parcels) : joined(inputs, parcels);
         }});
    request.issue(record, record.arguments.request, form);
  };
}

Part rooted(Kind kind, const std::optional<Data>& own, const std::optional<Blocks>& all, int root,
            Comm& comm) {
  Part part(kind, comm, root);
  require(own || all, mpi_err_buffer, "only the root may give MPI_IN_PLACE");
  if (all) {
    part.size_by(*all);
  } else {
    part.size_by(*own, comm);
  }
  return part;
}

}  // namespace

Start barrier(Comm& comm) { return start_of(Part(Kind::barrier, comm)); }

Start bcast(const Data& data, int root, Comm& comm) {
  Part part(Kind::bcast, comm, root);
  part.size_by(data, comm);
  (comm.rank == root ? part.given : part.wanted) = {data};
  return start_of(std::move(part));
}

Start gather(Kind kind, const std::optional<Data>& own, const std::optional<Blocks>& all, int root,
             Comm& comm) {
  Part part = rooted(kind, own, all, root, comm);
  if (own && all) check_own_block(*own, (*all)[root]);
  part.given = {own ? *own : (*all)[root]};
  if (all) part.wanted = all->pieces();
  return start_of(std::move(part));
}

Start scatter(Kind kind, const std::optional<Blocks>& all, const std::optional<Data>& own, int root,
              Comm& comm) {
  Part part = rooted(kind, own, all, root, comm);
  if (own && all) check_own_block((*all)[root], *own);
  if (all) part.given = all->pieces();
  if (own) part.wanted = {*own};
  return start_of(std::move(part));
}

Start allgather(Kind kind, const std::optional<Data>& own, const Blocks& all, Comm& comm) {
  Part part(kind, comm);
  part.size_by(all);
  if (own) check_own_block(*own, all[comm.rank]);
  part.given = {own ? *own : all[comm.rank]};
  part.wanted = all.pieces();
  return start_of(std::move(part));
}

Start alltoall(Kind kind, const Blocks& out, const Blocks& in, Comm& comm) {
  Part part(kind, comm);
  check_own_block(out[comm.rank], in[comm.rank]);
  part.size_by(out);
  part.record.receive_sizes = in.uneven_sizes();
  part.given = out.pieces();
  part.wanted = in.pieces();
  return start_of(std::move(part));
}

Start reduce(Kind kind, const Data& operand, const std::optional<Data>& result, Op& op, int root,
             Comm& comm) {
  Part part(kind, comm, root);
  part.size_by(operand, comm);
  part.reduce_by(op, operand);
  if (result) part.wanted = {*result};
  return start_of(std::move(part));
}

Start reduce_scatter(const Blocks& operand, const Data& result, Op& op, Comm& comm) {
  Part part(Kind::reduce_scatter, comm);
  part.size_by(operand);
  Data whole = operand[0].elements(0, 0);
  for (const Data& piece : operand.pieces()) whole.count += piece.count;
  part.reduce_by(op, whole);
  part.wanted = {result};
  return start_of(std::move(part));
}

}  // namespace tryst::mpi::intra
