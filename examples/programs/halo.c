/* Jacobi steps on a periodic 3-D grid of ranks. Usage: halo [CELLS [STEPS]], where each rank has
 * CELLS cells along each edge. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { faces = 6 };

static void exchange(double *out, double *in, int area, MPI_Comm grid) {
  MPI_Request requests[2 * faces];
  for (int face = 0; face < faces; ++face) {
    int source, destination;
    MPI_Cart_shift(grid, face / 2, face % 2 ? 1 : -1, &source, &destination);
    MPI_Irecv(in + face * area, area, MPI_DOUBLE, source, face, grid, &requests[face]);
    MPI_Isend(out + face * area, area, MPI_DOUBLE, destination, face, grid, &requests[faces + face]);
  }
  MPI_Waitall(2 * faces, requests, MPI_STATUSES_IGNORE);
}

/* It keeps only the faces, so that thousands of ranks fit on a laptop. */
static double relax(double *out, const double *in, int area) {
  double change = 0;
  for (int i = 0; i < faces * area; ++i) {
    const double step = (in[i] - out[i]) / 2;
    out[i] += step;
    change += step * step;
  }
  return change;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int cells = argc > 1 ? atoi(argv[1]) : 32, steps = argc > 2 ? atoi(argv[2]) : 20;
  const int area = cells * cells;
  int rank, ranks, extents[3] = {0}, periodic[3] = {1, 1, 1};
  MPI_Comm grid;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 3, extents);
  MPI_Cart_create(MPI_COMM_WORLD, 3, extents, periodic, 0, &grid);
  MPI_Comm_rank(grid, &rank);

  double *out = malloc(faces * area * sizeof *out), *in = malloc(faces * area * sizeof *in);
  for (int i = 0; i < faces * area; ++i) out[i] = rank % 7;
  double change = 0;
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) {
    exchange(out, in, area, grid);
    change = relax(out, in, area);
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, grid);
  }
  if (rank == 0) {
    printf("%d steps of %.1f us; the last changed %.4g\n", steps, (MPI_Wtime() - start) / steps * 1e6, change);
  }
  free(out);
  free(in);
  return MPI_Finalize();
}
