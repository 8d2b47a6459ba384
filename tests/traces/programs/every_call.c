/* Makes each kind of call that the recorder knows, on an even number of ranks, and prints a sum of
 * all that it received. */
#include <mpi.h>
#include <stdio.h>

static int rank, size, left, right;
static int out[4096], in[4096];
static long sum;
static const MPI_Comm world = MPI_COMM_WORLD;

static void note(void) { sum += in[0] + in[1]; }

static void messages(void) {
  MPI_Request r[4];
  MPI_Status status;
  MPI_Datatype column;
  MPI_Message message;
  int flag = 0, index, count, indices[2];
  MPI_Type_vector(10, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);

  MPI_Irecv(in, 100, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &r[0]);
  MPI_Ssend(out, 1, column, right, 7, world);
  MPI_Wait(&r[0], &status);
  sum += status.MPI_SOURCE + status.MPI_TAG;
  MPI_Barrier(world);
  MPI_Sendrecv(out, 3, MPI_INT, right, 1, in, 9, MPI_INT, left, 1, world, MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(in, 2, MPI_INT, left, 2, right, 2, world, &status);
  MPI_Send(out, 1, MPI_INT, MPI_PROC_NULL, 0, world);
  note();

  MPI_Isend(out, 5, MPI_INT, right, 3, world, &r[0]);
  MPI_Isend(out, 6, MPI_INT, right, 4, world, &r[1]);
  while (!flag) MPI_Iprobe(left, 3, world, &flag, &status);
  MPI_Recv(in, 5, MPI_INT, left, 3, world, MPI_STATUS_IGNORE);
  MPI_Mprobe(MPI_ANY_SOURCE, 4, world, &message, &status);
  MPI_Mrecv(in, 6, MPI_INT, &message, MPI_STATUS_IGNORE);
  MPI_Waitany(2, r, &index, MPI_STATUS_IGNORE);
  MPI_Waitsome(2, r, &count, indices, MPI_STATUSES_IGNORE);

  MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, 99, world, &r[0]);
  for (int i = 0; i < 1000; ++i) MPI_Testany(1, r, &index, &flag, MPI_STATUS_IGNORE);
  MPI_Cancel(&r[0]);
  MPI_Wait(&r[0], MPI_STATUS_IGNORE);

  MPI_Recv_init(in, 2000, MPI_INT, left, 5, world, &r[0]);
  MPI_Send_init(out, 2000, MPI_INT, right, 5, world, &r[1]);
  for (int i = 0; i < 3; ++i) {
    MPI_Startall(2, r);
    for (flag = 0; !flag;) MPI_Testall(2, r, &flag, MPI_STATUSES_IGNORE);
    note();
  }
  MPI_Request_free(&r[0]);
  MPI_Request_free(&r[1]);
  MPI_Type_free(&column);
}

static void collectives(MPI_Comm comm) {
  int n, own, counts[64], starts[64], mine[64], even[64];
  MPI_Request request;
  MPI_Comm_size(comm, &n);
  MPI_Comm_rank(comm, &own);
  for (int i = 0; i < n; ++i) counts[i] = i + 1, starts[i] = 64 * i, mine[i] = own + 1, even[i] = 2;
  MPI_Bcast(out, 8, MPI_INT, n - 1, comm);
  MPI_Reduce(out, in, 8, MPI_INT, MPI_SUM, 0, comm);
  MPI_Allreduce(MPI_IN_PLACE, in, 8, MPI_INT, MPI_MAX, comm);
  MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, 0, comm);
  MPI_Gatherv(out, own + 1, MPI_INT, in, own ? NULL : counts, starts, MPI_INT, 0, comm);
  MPI_Scatter(out, 2, MPI_INT, in, 2, MPI_INT, 0, comm);
  MPI_Scatterv(out, own ? NULL : counts, starts, MPI_INT, in, own + 1, MPI_INT, 0, comm);
  MPI_Allgather(out, 2, MPI_INT, in, 2, MPI_INT, comm);
  MPI_Allgatherv(out, own + 1, MPI_INT, in, counts, starts, MPI_INT, comm);
  MPI_Alltoall(out, 2, MPI_INT, in, 2, MPI_INT, comm);
  MPI_Alltoallv(out, counts, starts, MPI_INT, in, mine, starts, MPI_INT, comm);
  MPI_Reduce_scatter(out, in, even, MPI_INT, MPI_SUM, comm);
  MPI_Reduce_scatter_block(out, in, 2, MPI_INT, MPI_SUM, comm);
  MPI_Exscan(out, in, 2, MPI_INT, MPI_SUM, comm);
  MPI_Scan(out, in, 2, MPI_INT, MPI_SUM, comm);
  MPI_Iallreduce(out, in, 2, MPI_INT, MPI_SUM, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  note();
}

static void communicators(void) {
  MPI_Comm half, ring, again;
  MPI_Group group;
  const int periodic = 1;
  MPI_Comm_split(world, rank % 2, -rank, &half);
  MPI_Comm_group(half, &group);
  MPI_Comm_create_group(world, group, 0, &again);
  MPI_Cart_create(world, 1, &size, &periodic, 0, &ring);
  collectives(world);
  collectives(half);
  MPI_Barrier(again);
  MPI_Barrier(MPI_COMM_SELF);
  MPI_Neighbor_alltoall(out, 4, MPI_INT, in, 4, MPI_INT, ring);
  MPI_Comm_free(&half);
}

static void one_sided(void) {
  MPI_Win window;
  MPI_Group all, before, after;
  int* base;
  MPI_Win_allocate(4096, 4, MPI_INFO_NULL, world, &base, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 16, MPI_INT, right, 0, 16, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_lock(MPI_LOCK_SHARED, left, 0, window);
  MPI_Get(in, 8, MPI_INT, left, 0, 8, MPI_INT, window);
  MPI_Accumulate(out, 4, MPI_INT, left, 32, 4, MPI_INT, MPI_SUM, window);
  MPI_Win_unlock(left, window);
  note();
  MPI_Barrier(world);
  MPI_Comm_group(world, &all);
  MPI_Group_incl(all, 1, &left, &before);
  MPI_Group_incl(all, 1, &right, &after);
  MPI_Win_post(before, 0, window);
  MPI_Win_start(after, 0, window);
  MPI_Put(out, 2, MPI_INT, right, 0, 2, MPI_INT, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  long total = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &size);
  left = (rank + size - 1) % size;
  right = (rank + 1) % size;
  for (int i = 0; i < 4096; ++i) out[i] = rank + i;
  messages();
  communicators();
  one_sided();
  MPI_Reduce(&sum, &total, 1, MPI_LONG, MPI_SUM, 0, world);
  if (rank == 0) printf("sum %ld\n", total);
  MPI_Finalize();
  return 0;
}
