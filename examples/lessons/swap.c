#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size = argc > 1 ? atoi(argv[1]) : 4096;  // bytes
  int safe = argc > 2 && strcmp(argv[2], "true") == 0;
  int other = 1 - rank;
  char* out = calloc(size, 1);
  char* in = calloc(size, 1);
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Status status;

  if (safe) {
    MPI_Sendrecv(out, size, MPI_BYTE, other, 0,  // what to send
                 in, size, MPI_BYTE, other, 0,   // what to receive
                 world, &status);
  } else {
    MPI_Send(out, size, MPI_BYTE, other, 0, world);
    MPI_Recv(in, size, MPI_BYTE, other, 0, world, &status);
  }
  free(out);
  free(in);
  return MPI_Finalize();
}
