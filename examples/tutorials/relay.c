#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, nranks;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &nranks);
  int pieces = argc > 1 ? atoi(argv[1]) : 1;
  static char data[12 * 1024];
  int size = sizeof data / pieces;

  for (int i = 0; i < pieces; i++) {
    char* piece = data + i * size;
    if (rank > 0) {
      MPI_Recv(piece, size, MPI_BYTE, rank - 1, 0, world, MPI_STATUS_IGNORE);
    }
    if (rank < nranks - 1) {
      MPI_Send(piece, size, MPI_BYTE, rank + 1, 0, world);
    }
  }
  return MPI_Finalize();
}
