// Set-up, and then 20 steps in which rank 1 waits 2 ms for rank 0.
#include <mpi.h>
#include <time.h>

static double data[1000];

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

__attribute__((noinline)) static void work(double seconds) {
  for (const double end = cpu_seconds() + seconds; cpu_seconds() < end;) continue;
}

static double global_sum(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

static void exchange(int rank) {
  if (rank == 0) {
    MPI_Send(data, 100, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);  // send
  } else {
    MPI_Recv(data, 100, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // receive
  }
}

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 5; ++i) MPI_Bcast(data, 1000, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  work(0.1);
  data[0] = global_sum(data[0]);  // first_sum
  MPI_Pcontrol(1);
  for (int step = 0; step < 20; ++step) {
    if (rank == 0) work(0.002);
    exchange(rank);
    data[1] = global_sum(data[1]);  // step_sum
  }
  MPI_Pcontrol(0);
  MPI_Sendrecv(data, 2, MPI_INT, 1 - rank, 0, data + 9, 2, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
