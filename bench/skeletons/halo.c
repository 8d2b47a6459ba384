// Jacobi sweeps on a cube that is shared among the ranks, with a residual at every tenth.
// Arguments: the side of the whole cube, and the number of steps.
#include <mpi.h>
#include <stdlib.h>

static int n[3];
static int stride[3];

// Copies the layer at `level` along `axis` to a buffer, or from it.
static void copy_face(double* field, int axis, int level, double* buffer, int is_out) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  for (int i = 1; i <= n[a]; ++i) {
    for (int j = 1; j <= n[b]; ++j, ++buffer) {
      double* cell = field + level * stride[axis] + i * stride[a] + j * stride[b];
      *(is_out ? buffer : cell) = *(is_out ? cell : buffer);
    }
  }
}

static void exchange(double* field, double* buffers, MPI_Comm grid) {
  const int room = stride[0] * (n[0] + 2);
  MPI_Request requests[12];
  int peers[6];
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    MPI_Cart_shift(grid, axis, 1, &peers[2 * axis], &peers[2 * axis + 1]);
    MPI_Irecv(buffers + face * room, n[0] * n[1] * n[2] / n[axis], MPI_DOUBLE, peers[face],
              face ^ 1, grid, &requests[face]);
  }
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    copy_face(field, axis, face % 2 ? n[axis] : 1, buffers + (6 + face) * room, 1);
    MPI_Isend(buffers + (6 + face) * room, n[0] * n[1] * n[2] / n[axis], MPI_DOUBLE, peers[face],
              face, grid, &requests[6 + face]);
  }
  MPI_Waitall(12, requests, MPI_STATUSES_IGNORE);
  for (int face = 0; face < 6; ++face) {
    if (peers[face] == MPI_PROC_NULL) continue;
    copy_face(field, face / 2, face % 2 ? n[face / 2] + 1 : 0, buffers + face * room, 0);
  }
}

static double relax(const double* field, double* next) {
  double change = 0;
  for (int i = 1; i <= n[0]; ++i) {
    for (int j = 1; j <= n[1]; ++j) {
      for (int k = 1; k <= n[2]; ++k) {
        const int at = i * stride[0] + j * stride[1] + k;
        double sum = 1;
        for (int axis = 0; axis < 3; ++axis) {
          sum += field[at - stride[axis]] + field[at + stride[axis]];
        }
        next[at] = sum / 6;
        change += (next[at] - field[at]) * (next[at] - field[at]);
      }
    }
  }
  return change;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int ranks = 0;
  int extents[3] = {0};
  const int periodic[3] = {1, 1, 0};
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 3, extents);
  MPI_Cart_create(MPI_COMM_WORLD, 3, extents, periodic, 0, &grid);

  // A negative side is that of each rank's own cube, for weak scaling.
  const int side = atoi(argv[1]);
  for (int axis = 0; axis < 3; ++axis) n[axis] = side < 0 ? -side : side / extents[axis];
  stride[2] = 1;
  stride[1] = n[2] + 2;
  stride[0] = stride[1] * (n[1] + 2);
  const size_t cells = (size_t)stride[0] * (n[0] + 2);
  double* fields = calloc(14 * cells, sizeof(double));

  for (int step = 1; step <= atoi(argv[2]); ++step) {
    double* field = fields + step % 2 * cells;
    exchange(field, fields + 2 * cells, grid);
    double change = relax(field, fields + (step + 1) % 2 * cells);
    if (step % 10 == 0) MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, grid);
  }
  free(fields);
  MPI_Finalize();
  return 0;
}
