/* The workloads of cases/simgrid.py for SimGrid's SMPI, which shares one buffer among all ranks. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { kib = 1024, shifts = 8, largest = 1280 * kib };

static void pairwise(char* buffer, int rank, int ranks) {
  for (int step = 1; step < ranks; ++step) {
    MPI_Sendrecv(buffer, kib, MPI_BYTE, (rank + step) % ranks, 0, buffer + largest, kib, MPI_BYTE,
                 (rank - step + ranks) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

/* Ten steps on a periodic cube of side 16. */
static void halo(char* buffer, int rank) {
  int neighbours[6];
  for (int face = 0; face < 6; ++face) {
    const int stride = 256 >> (face / 2 * 4);
    const int here = rank / stride % 16;
    neighbours[face] = rank + ((here + 15 + face % 2 * 2) % 16 - here) * stride;
  }
  for (int step = 0; step < 10; ++step) {
    MPI_Request requests[12];
    for (int face = 0; face < 6; ++face) {
      MPI_Irecv(buffer + largest, 8 * kib, MPI_BYTE, neighbours[face], face ^ 1, MPI_COMM_WORLD,
                &requests[face]);
    }
    for (int face = 0; face < 6; ++face) {
      MPI_Isend(buffer, 8 * kib, MPI_BYTE, neighbours[face], face, MPI_COMM_WORLD,
                &requests[6 + face]);
    }
    MPI_Waitall(12, requests, MPI_STATUSES_IGNORE);
  }
}

/* As staggered.lua. */
static void staggered(char* buffer, int rank, int ranks) {
  MPI_Request requests[2 * shifts];
  for (int shift = 1; shift <= shifts; ++shift) {
    const int distance = shift * shift * 13 + shift;
    const int size = 256 * kib + (rank * 7919 + shift * 104729) * 61 % (kib * kib);
    MPI_Irecv(buffer + largest, largest, MPI_BYTE, (rank - distance + ranks) % ranks, 0,
              MPI_COMM_WORLD, &requests[2 * shift - 2]);
    MPI_Isend(buffer, size, MPI_BYTE, (rank + distance) % ranks, 0, MPI_COMM_WORLD,
              &requests[2 * shift - 1]);
  }
  MPI_Waitall(2 * shifts, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char* buffer = SMPI_SHARED_MALLOC(2 * largest);
  if (strcmp(argv[1], "pairwise") == 0) pairwise(buffer, rank, ranks);
  if (strcmp(argv[1], "halo") == 0) halo(buffer, rank);
  if (strcmp(argv[1], "staggered") == 0) staggered(buffer, rank, ranks);
  printf("finish %.12f\n", MPI_Wtime());
  MPI_Finalize();
  return 0;
}
