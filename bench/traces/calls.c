/* One rank sends to itself, and prints the nanoseconds that a call takes in the quickest round. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  enum { rounds = 400, repetitions = 2000, calls = 3 };
  double best = 1e9, out = 0, in = 0;
  MPI_Init(&argc, &argv);
  for (int round = 0; round < rounds; ++round) {
    const double start = MPI_Wtime();
    for (int i = 0; i < repetitions; ++i) {
      MPI_Request request;
      MPI_Irecv(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
      MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    const double elapsed = MPI_Wtime() - start;
    if (elapsed < best) best = elapsed;
  }
  printf("%.1f\n", 1e9 * best / repetitions / calls);
  MPI_Finalize();
  return 0;
}
