/* Small programs that take a known time, or go wrong in one way. The first argument names one. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static char data[1 << 20], more[1 << 20];

static double seconds_of(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec % 100000 + now.tv_nsec * 1e-9;
}

static void* watch_clock(void* nothing) {
  while (seconds_of(CLOCK_THREAD_CPUTIME_ID) < 0.02) MPI_Wtime();
  return nothing;
}

int main(int argc, char** argv) {
  const MPI_Comm world = MPI_COMM_WORLD;
  const int number = argc > 2 ? atoi(argv[2]) : 0;
  int rank, ranks, flag = 0;
  MPI_Request request;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
#define CASE(name) if (!strcmp(argv[1], name))

  CASE("pingpong") {
    const double start = MPI_Wtime(), wall = seconds_of(CLOCK_REALTIME);
    for (int turn = 0; turn < 20; ++turn) {
      if (turn % 2 == rank)
        MPI_Send(data, number, MPI_BYTE, 1 - rank, 0, world);
      else
        MPI_Recv(data, number, MPI_BYTE, 1 - rank, 0, world, &status);
    }
    if (rank == 0)
      printf("%g %.1f %.1f\n", start, MPI_Wtime() * 1e6, (seconds_of(CLOCK_REALTIME) - wall) * 1e6);
  }
  CASE("race") {
    if (rank > 0) usleep(1000 * (ranks - rank));
    if (rank > 0) MPI_Send(data, 1, MPI_BYTE, 0, 0, world);
    for (int i = 1; rank == 0 && i < ranks; ++i) {
      for (flag = 0; !flag;) MPI_Iprobe(MPI_ANY_SOURCE, 0, world, &flag, &status);
      MPI_Recv(data, 1, MPI_BYTE, MPI_ANY_SOURCE, 0, world, &status);
      printf("%d at %.0f ms\n", status.MPI_SOURCE, MPI_Wtime() * 1e3);
    }
  }
  CASE("work") {
    const double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + number * 1e-3;
    while (seconds_of(CLOCK_THREAD_CPUTIME_ID) < end) continue;
    MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_SUM, world);
    if (rank == 0) puts("worked");
  }
  CASE("count") {
    for (int i = 0; i < number; ++i) MPI_Iprobe(MPI_ANY_SOURCE, 0, world, &flag, &status);
  }
  CASE("input") printf("%d read %s\n", rank, scanf("%9s", data) == 1 ? data : "nothing");
  CASE("node") {
    MPI_Comm node;
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks);
    MPI_Get_processor_name(data, &flag);
    printf("%d: %d on %s\n", rank, ranks, data);
  }
  CASE("early") {
    MPI_Win window;
    MPI_Win_create(data, 64, 1, MPI_INFO_NULL, world, &window);
    MPI_Win_lock_all(0, window);
    for (int peer = 0; peer < ranks; ++peer)
      MPI_Put("x", 1, MPI_CHAR, peer, rank, 1, MPI_CHAR, window);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    if (rank == 0) puts(data);
  }
  CASE("threads") {
    pthread_t threads[2];
    for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, watch_clock, NULL);
    for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
  }
  CASE("spike") {
    for (int step = 0; step < 20; ++step) {
      const int is_late = rank == 1 && step == 11;
      const double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + (is_late ? 700e-6 : 100e-6);
      if (number == 2 && is_late) usleep(600);
      while (number != 2 && seconds_of(CLOCK_THREAD_CPUTIME_ID) < end) continue;
      if (number == 1) MPI_Iprobe(MPI_ANY_SOURCE, 0, world, &flag, &status);
      MPI_Barrier(world);
    }
  }
  CASE("self") MPI_Barrier(MPI_COMM_SELF);
  CASE("swap") {
    if (rank < 2) MPI_Send(data, number, MPI_BYTE, 1 - rank, 0, world); /* the send */
    if (rank < 2) MPI_Recv(more, number, MPI_BYTE, 1 - rank, 0, world, &status);
    MPI_Barrier(world); /* the barrier */
  }
  CASE("listen") MPI_Recv(data, 1, MPI_BYTE, 1 - rank, 0, world, &status);
  CASE("spin") {
    MPI_Irecv(data, 1, MPI_BYTE, 1 - rank, 0, world, &request);
    while (!flag) MPI_Test(&request, &flag, &status);
  }
  CASE("truncate")
  MPI_Sendrecv(data, 8, MPI_BYTE, 1 - rank, 0, more, 4, MPI_BYTE, 1 - rank, 0, world, &status);
  CASE("tolerate") {
    double room[10] = {0};
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Sendrecv(room + 1, 9, MPI_DOUBLE, 1 - rank, 0, room, 1, MPI_DOUBLE, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  CASE("roots") MPI_Bcast(data, 8, MPI_BYTE, rank, world);
  CASE("operations") MPI_Allreduce(data, more, 1, MPI_INT, rank ? MPI_SUM : MPI_MAX, world);
  CASE("nobody") MPI_Send(data, 1, MPI_BYTE, ranks, 0, world);
  CASE("port") MPI_Open_port(MPI_INFO_NULL, data);
  CASE("abort") if (rank == 1) MPI_Abort(world, 7);
  CASE("crash") if (rank == 1) abort();
  CASE("leave") if (rank == 1) return 0;
  CASE("stay") {
    if (fork() == 0) pause();
    MPI_Barrier(world);
    fclose(fopen("started", "w"));
    pause();
  }
  MPI_Finalize();
  CASE("status") return rank == 1 ? 3 : 0;
  return 0;
}
