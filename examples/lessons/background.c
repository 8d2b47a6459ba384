#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int work = argc > 1 ? atoi(argv[1]) : 30;  // microseconds
  int contiguous = argc <= 2 || strcmp(argv[2], "true") == 0;
  static int data[2 * 5120];
  MPI_Request request;

  // 20 KiB: 5,120 ints in a row, or every second one of twice as many
  MPI_Datatype layout;
  MPI_Type_vector(5120, 1, contiguous ? 1 : 2, MPI_INT, &layout);
  MPI_Type_commit(&layout);

  if (rank == 0) {
    MPI_Isend(data, 1, layout, 1, 0, MPI_COMM_WORLD, &request);
  } else {
    MPI_Irecv(data, 1, layout, 0, 0, MPI_COMM_WORLD, &request);
  }
  usleep(work);  // stands for computing
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Type_free(&layout);
  return MPI_Finalize();
}
