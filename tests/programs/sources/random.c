/* A random program for each seed. All ranks draw the same steps, and each prints a digest of the
 * memory that each step has left it, gaps and all. The arithmetic is exact. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { room = 1 << 16, most_ranks = 16, kinds_of_step = 16 };

static uint64_t state;
static unsigned out[room], in[room];
static int world_rank;

static int draw(int below) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % (unsigned)below);
}

static MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lb, extent;
  MPI_Type_get_extent(type, &lb, &extent);
  return extent;
}

/* Of unsigned ints, with no overlap and all within its extent from 0. */
static MPI_Datatype draw_type(int depth) {
  MPI_Datatype type, made;
  if (depth == 0) {
    MPI_Type_dup(MPI_UNSIGNED, &type);
    return type;
  }
  MPI_Datatype inner = draw_type(depth - 1);
  const MPI_Aint step = extent_of(inner);
  const int a = 1 + draw(2), b = 1 + draw(2), gap = draw(2);
  const int lengths[] = {a, b}, places[] = {b + gap, 0}, grid[] = {2, 1};
  const int whole[] = {a + 1, 2}, part[] = {a, b}, starts[] = {gap, 2 - b};
  const int ways[] = {gap ? MPI_DISTRIBUTE_CYCLIC : MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_NONE};
  const int blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG};
  const MPI_Aint bytes[] = {(b + gap) * step, 0};
  const int order = draw(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  switch (draw(8)) {
    case 0: MPI_Type_contiguous(a, inner, &made); break;
    case 1: MPI_Type_vector(a, b, b + gap, inner, &made); break;
    case 2: MPI_Type_create_hvector(a, b, bytes[0], inner, &made); break;
    case 3: MPI_Type_indexed(2, lengths, places, inner, &made); break;
    case 4: MPI_Type_create_hindexed_block(2, b, bytes, inner, &made); break;
    case 5: MPI_Type_create_struct(2, lengths, bytes, (MPI_Datatype[]){inner, inner}, &made); break;
    case 6: MPI_Type_create_subarray(2, whole, part, starts, order, inner, &made); break;
    default: MPI_Type_create_darray(2, draw(2), 2, whole, ways, blocks, grid, order, inner, &made);
  }
  MPI_Type_create_resized(made, 0, extent_of(made) + 4 * draw(2), &type);
  MPI_Type_free(&made);
  MPI_Type_free(&inner);
  return type;
}

/* Each word is a map x -> ax + b on 16 bits. They compose associatively, and do not commute. */
static void compose(void *left, void *right, int *count, MPI_Datatype *type) {
  static unsigned first[room], second[room];
  int used = 0, again = 0;
  MPI_Pack(left, *count, *type, first, sizeof first, &used, MPI_COMM_WORLD);
  MPI_Pack(right, *count, *type, second, sizeof second, &again, MPI_COMM_WORLD);
  for (int i = 0; i < used / 4; ++i) {
    const unsigned a = first[i] >> 16, b = first[i] & 0xffff, c = second[i] >> 16;
    second[i] = (a * c) << 16 | ((b * c + second[i]) & 0xffff);
  }
  again = 0;
  MPI_Unpack(second, used, &again, right, *count, *type, MPI_COMM_WORLD);
}

/* The blocking or the nonblocking form. */
#define EITHER(Name, name, ...)               \
  if (is_blocking) MPI_##Name(__VA_ARGS__);   \
  else MPI_I##name(__VA_ARGS__, &request)

static void step(int kind, MPI_Comm comm, MPI_Op own_op) {
  int rank, size, words, counts[most_ranks], places[most_ranks], mine[most_ranks];
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  MPI_Datatype type = draw_type(draw(4));
  MPI_Type_commit(&type);
  MPI_Type_size(type, &words);
  words /= 4;
  const int count = draw(5), root = draw(64) % size, is_blocking = draw(2), is_own = draw(2);
  const int shift = draw(64) % size, to = (rank + shift) % size, from = (rank - shift + size) % size;
  const void *source = draw(3) ? (void *)out : MPI_IN_PLACE;
  const MPI_Op usual = (MPI_Op[]){MPI_SUM, MPI_BXOR, MPI_PROD, MPI_BAND}[draw(4)];
  const MPI_Op op = is_own ? own_op : usual;
  const MPI_Datatype operand = is_own ? type : MPI_UNSIGNED;
  for (int peer = 0; peer < most_ranks; ++peer) {
    counts[peer] = draw(4);
    places[peer] = 3 * (size - 1 - peer);
    mine[peer] = (rank + peer + count) % 4;
  }
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status;
  MPI_Win window;
  switch (kind) {
    case 0: EITHER(Bcast, bcast, in, count, type, root, comm); break;
    case 1: EITHER(Gather, gather, out, count, type, in, count * words, MPI_UNSIGNED, root, comm); break;
    case 2: EITHER(Scatter, scatter, out, count * words, MPI_UNSIGNED, in, count, type, root, comm); break;
    case 3: EITHER(Gatherv, gatherv, rank == root ? source : out, counts[rank], type, in, counts, places, type, root, comm); break;
    case 4: EITHER(Scatterv, scatterv, out, counts, places, type, in, counts[rank], type, root, comm); break;
    case 5: EITHER(Allgather, allgather, source, count, type, in, count, type, comm); break;
    case 6: EITHER(Allgatherv, allgatherv, source, counts[rank], type, in, counts, places, type, comm); break;
    case 7: EITHER(Alltoall, alltoall, out, count * words, MPI_UNSIGNED, in, count, type, comm); break;
    case 8: EITHER(Alltoallv, alltoallv, out, mine, places, type, in, mine, places, type, comm); break;
    case 9: EITHER(Reduce, reduce, out, in, count, operand, op, root, comm); break;
    case 10: EITHER(Allreduce, allreduce, source, in, count, operand, op, comm); break;
    case 11: EITHER(Reduce_scatter, reduce_scatter, out, in, counts, operand, op, comm); break;
    case 12: EITHER(Scan, scan, source, in, count, operand, op, comm); break;
    case 13:
      EITHER(Exscan, exscan, out, in, count, operand, op, comm);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      if (rank == 0) memset(in, 0, sizeof in);
      break;
    case 14:
      MPI_Issend(out, count * words, MPI_UNSIGNED, to, count, comm, &request);
      MPI_Recv(in, count + 1, type, is_blocking ? from : MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
      MPI_Get_count(&status, type, (int *)&in[room - 1]);
      MPI_Get_elements(&status, type, (int *)&in[room - 2]);
      in[room - 3] = 100 * status.MPI_SOURCE + status.MPI_TAG;
      break;
    default:
      if (size == 1 || count == 0) break;
      MPI_Win_create(in, sizeof in, 4, MPI_INFO_NULL, comm, &window);
      MPI_Win_fence(0, window);
      MPI_Put(out, count * words, MPI_UNSIGNED, to, 8, count, type, window);
      MPI_Win_fence(0, window);
      MPI_Accumulate(out, count, type, root, 0, count, type, MPI_SUM, window);
      MPI_Win_fence(0, window);
      MPI_Win_free(&window);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
}

/* Its arguments are the first seed and how many. It writes a file for each rank. */
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Op own_op;
  MPI_Op_create(compose, 0, &own_op);
  char name[64];
  snprintf(name, sizeof name, "%s.%d", argv[3], world_rank);
  FILE *digests = fopen(name, "w");
  for (int seed = atoi(argv[1]); seed < atoi(argv[1]) + atoi(argv[2]); ++seed) {
    state = seed;
    draw(2);
    MPI_Comm comm;
    const int colours = 1 + draw(2), order = draw(2) ? 1 : -1;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % colours, order * world_rank, &comm);
    for (int kind = 0; kind < kinds_of_step; ++kind) {
      for (unsigned i = 0; i < room; ++i) {
        out[i] = (i + 77 * world_rank + seed) * 2654435761u | 0x10001;
        in[i] = out[i] * 40503;
      }
      step(kind, comm, own_op);
      unsigned digest = 0;
      for (int i = 0; i < room; ++i) digest = digest * 31 + in[i];
      fprintf(digests, "seed %d step %d: %x\n", seed, kind, digest);
    }
    MPI_Comm_free(&comm);
  }
  fclose(digests);
  return MPI_Finalize();
}
