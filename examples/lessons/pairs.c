#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, nranks;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &nranks);
  int size = argc > 1 ? atoi(argv[1]) : 20480;  // bytes
  int half = nranks / 2;
  char* data = calloc(size, 1);

  if (rank < half) {
    MPI_Send(data, size, MPI_BYTE, rank + half, 0, world);
  } else {
    MPI_Recv(data, size, MPI_BYTE, rank - half, 0, world, MPI_STATUS_IGNORE);
  }
  free(data);
  return MPI_Finalize();
}
