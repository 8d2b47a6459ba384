#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, done;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size = argc > 1 ? atoi(argv[1]) : 20480;  // bytes
  int pieces = argc > 2 ? atoi(argv[2]) : 1;    // a divisor of 30
  char* data = calloc(size, 1);
  MPI_Request request;

  if (rank == 0) {
    MPI_Isend(data, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
  } else {
    MPI_Irecv(data, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
  }
  for (int piece = 1; piece <= pieces; piece++) {
    if (piece > 1) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    usleep(30 / pieces);  // stands for computing
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  free(data);
  return MPI_Finalize();
}
