#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int messages = argc > 1 ? atoi(argv[1]) : 4;
  int reversed = argc <= 2 || strcmp(argv[2], "true") == 0;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Request* requests = calloc(messages, sizeof(MPI_Request));

  for (int i = 0; i < messages; i++) {
    if (rank == 1) {
      MPI_Irecv(NULL, 0, MPI_BYTE, 0, i + 1, world, &requests[i]);
    } else if (reversed) {
      MPI_Isend(NULL, 0, MPI_BYTE, 1, messages - i, world, &requests[i]);
    } else {
      MPI_Isend(NULL, 0, MPI_BYTE, 1, i + 1, world, &requests[i]);
    }
  }
  MPI_Waitall(messages, requests, MPI_STATUSES_IGNORE);
  free(requests);
  return MPI_Finalize();
}
