#include <mpi.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int size = argc > 1 ? atoi(argv[1]) : 4096;  // bytes
  int count = size / sizeof(float);
  float* mine = calloc(count, sizeof(float));
  float* sum = calloc(count, sizeof(float));

  MPI_Allreduce(mine, sum, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  free(mine);
  free(sum);
  return MPI_Finalize();
}
