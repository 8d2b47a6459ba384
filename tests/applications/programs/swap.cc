// Both ranks send first, which is a deadlock where messages of 64 B are not eager.
#include <mpi.h>

namespace grid {

template <class Value>
struct Halo {
  void swap(int peer) {
    MPI_Send(out, sizeof out, MPI_BYTE, peer, 0, MPI_COMM_WORLD);  // send
    MPI_Recv(in, sizeof in, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  Value out[8] = {};
  Value in[8] = {};
};

}  // namespace grid

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  grid::Halo<double>().swap(1 - rank);
  return MPI_Finalize();
}
