#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size = argc > 1 ? atoi(argv[1]) : 4096;  // bytes
  int prepost = argc > 2 && strcmp(argv[2], "true") == 0;
  char* data = calloc(size, 1);
  const int DATA = 1, GO = 2;  // tags
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Request request;

  if (rank == 0) {
    MPI_Send(data, size, MPI_BYTE, 1, DATA, world);
    usleep(8);  // stands for computing
    MPI_Send(NULL, 0, MPI_BYTE, 1, GO, world);
  } else if (prepost) {
    MPI_Irecv(data, size, MPI_BYTE, 0, DATA, world, &request);
    MPI_Recv(NULL, 0, MPI_BYTE, 0, GO, world, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    MPI_Recv(NULL, 0, MPI_BYTE, 0, GO, world, MPI_STATUS_IGNORE);
    MPI_Recv(data, size, MPI_BYTE, 0, DATA, world, MPI_STATUS_IGNORE);
  }
  free(data);
  return MPI_Finalize();
}
