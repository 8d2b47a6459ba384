#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size = argc > 1 ? atoi(argv[1]) : 4096;  // bytes
  int late = argc > 2 ? atoi(argv[2]) : 10;    // microseconds
  char* data = calloc(size, 1);

  if (rank == 0) {
    MPI_Send(data, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  } else {
    usleep(late);  // stands for computing
    MPI_Recv(data, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  free(data);
  return MPI_Finalize();
}
