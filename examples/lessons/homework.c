#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, nranks;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &nranks);
  int count = argc > 1 ? atoi(argv[1]) : 128;
  const char* version = argc > 2 ? argv[2] : "handed_in";
  int right = (rank + 1) % nranks;
  int left = (rank + nranks - 1) % nranks;
  double* mine = calloc(count, sizeof(double));
  double* theirs = calloc(count, sizeof(double));
  MPI_Status status;

  if (strcmp(version, "all_receive_first") == 0 ||
      (strcmp(version, "one_receives_first") == 0 && rank == 0)) {
    MPI_Recv(theirs, count, MPI_DOUBLE, left, 0, world, &status);
    MPI_Send(mine, count, MPI_DOUBLE, right, 0, world);
  } else if (strcmp(version, "sendrecv") == 0) {
    MPI_Sendrecv(mine, count, MPI_DOUBLE, right, 0,   // what to send
                 theirs, count, MPI_DOUBLE, left, 0,  // what to receive
                 world, &status);
  } else if (strcmp(version, "with_tags") == 0) {
    MPI_Sendrecv(mine, count, MPI_DOUBLE, right, rank,   // what to send
                 theirs, count, MPI_DOUBLE, left, rank,  // what to receive
                 world, &status);
  } else {
    MPI_Send(mine, count, MPI_DOUBLE, right, 0, world);
    MPI_Recv(theirs, count, MPI_DOUBLE, left, 0, world, &status);
  }
  free(mine);
  free(theirs);
  return MPI_Finalize();
}
