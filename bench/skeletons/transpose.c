// Transposes a square matrix whose rows are shared among the ranks.
// Arguments: its side, the number of steps, and "alltoall" or "pairwise".
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int side = atoi(argv[1]);
  const int rows = side / ranks;
  const int block = rows * rows;
  double* matrix = calloc(3 * (size_t)rows * side, sizeof(double));
  double* out = matrix + rows * side;
  double* in = out + rows * side;

  for (int step = 0; step < atoi(argv[2]); ++step) {
    for (int column = 0; column < side; ++column) {
      for (int row = 0; row < rows; ++row) out[column * rows + row] = matrix[row * side + column];
    }
    if (strcmp(argv[3], "alltoall") == 0) {
      MPI_Alltoall(out, block, MPI_DOUBLE, in, block, MPI_DOUBLE, MPI_COMM_WORLD);
    } else {
      memcpy(in + rank * block, out + rank * block, block * sizeof(double));
      for (int i = 1; i < ranks; ++i) {
        const int to = (rank + i) % ranks;
        const int from = (rank - i + ranks) % ranks;
        MPI_Sendrecv(out + to * block, block, MPI_DOUBLE, to, i, in + from * block, block,
                     MPI_DOUBLE, from, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < side; ++column) {
        matrix[row * side + column] = 1 + in[column / rows * block + row * rows + column % rows];
      }
    }
  }
  free(matrix);
  MPI_Finalize();
  return 0;
}
