/* 200 steps of fixed work and an allreduce. Rank 0 has twice the work of the others. */
#include <mpi.h>

int main(int argc, char** argv) {
  int rank = 0;
  double sum = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 200; ++step) {
    for (int i = 0; i < (rank == 0 ? 200000 : 100000); ++i) sum = 0.5 * sum + 1;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
