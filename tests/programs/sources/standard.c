/* What the MPI standard promises, on 4 ranks. It passes on real MPI too. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define CHECK(claim)                                            \
  if (!(claim)) {                                               \
    printf("rank %d, line %d: %s\n", rank, __LINE__, #claim);   \
    MPI_Abort(MPI_COMM_WORLD, 1);                               \
  }

static const MPI_Comm world = MPI_COMM_WORLD;
static int rank, next, previous;

static int class_of(int code) {
  MPI_Error_class(code, &code);
  return code;
}

static void matching(void) {
  int first = 0, second = 0, flag = 0, values[] = {10, 20};
  MPI_Request requests[3];
  MPI_Status status;
  MPI_Irecv(&first, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &requests[0]);
  MPI_Irecv(&flag, 1, MPI_INT, previous, 5, world, &requests[2]);
  MPI_Cancel(&requests[2]);
  MPI_Wait(&requests[2], &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(flag);
  MPI_Irecv(&second, 1, MPI_INT, previous, 5, world, &requests[1]);
  MPI_Barrier(world);
  MPI_Rsend(&values[0], 1, MPI_INT, next, 5, world);
  MPI_Isend(&values[1], 1, MPI_INT, next, 5, world, &requests[2]);
  MPI_Request_free(&requests[2]);
  for (flag = 0; !flag;) MPI_Test(&requests[1], &flag, MPI_STATUS_IGNORE);
  MPI_Waitany(3, requests, &flag, &status);
  CHECK(first == 10 && second == 20 && flag == 0 && status.MPI_SOURCE == previous);
  MPI_Barrier(world);

  static char space[1000];
  char text[8], *detached;
  MPI_Message message;
  MPI_Buffer_attach(space, sizeof space);
  MPI_Bsend("one", 4, MPI_CHAR, next, 1, world);
  MPI_Bsend("three", 6, MPI_CHAR, next, 1, world);
  MPI_Mprobe(previous, 1, world, &message, &status);
  MPI_Probe(previous, 1, world, &status);
  MPI_Get_count(&status, MPI_CHAR, &first);
  MPI_Recv(text, 8, MPI_CHAR, previous, 1, world, &status);
  CHECK(first == 6 && !strcmp(text, "three"));
  MPI_Mrecv(text, 8, MPI_CHAR, &message, &status);
  MPI_Buffer_detach(&detached, &first);
  CHECK(!strcmp(text, "one") && message == MPI_MESSAGE_NULL && detached == space);

  MPI_Recv_init(&first, 1, MPI_INT, previous, 2, world, &requests[0]);
  MPI_Ssend_init(&second, 1, MPI_INT, next, 2, world, &requests[1]);
  for (second = 0; second < 3; ++second) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(first == second);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  first = rank;
  MPI_Sendrecv_replace(&first, 1, MPI_INT, next, 0, previous, 0, world, &status);
  MPI_Recv(&first, 1, MPI_INT, MPI_PROC_NULL, 0, world, &status);
  CHECK(first == previous && status.MPI_SOURCE == MPI_PROC_NULL);
}

static void intercommunicators(void) {
  MPI_Comm side, inter, copy, merged;
  int sum = 0, all[3] = {0}, peers, is_alone = rank == 3;
  MPI_Comm_split(world, is_alone, -rank, &side);
  MPI_Intercomm_create(side, 0, world, is_alone ? 2 : 3, 9, &inter);
  MPI_Comm_dup(inter, &copy);
  MPI_Comm_remote_size(copy, &peers);
  MPI_Allreduce(&(int){rank + 1}, &sum, 1, MPI_INT, MPI_SUM, copy);
  CHECK(is_alone ? peers == 3 && sum == 6 : peers == 1 && sum == 4);
  MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, is_alone ? MPI_ROOT : 0, inter);
  CHECK(!is_alone || (all[0] == 2 && all[1] == 1 && all[2] == 0));
  MPI_Intercomm_merge(inter, !is_alone, &merged);
  MPI_Comm_rank(merged, &sum);
  CHECK(sum == 3 - rank);
  MPI_Comm_compare(merged, world, &sum);
  CHECK(sum == MPI_SIMILAR);
}

static void groups(void) {
  MPI_Group all, odd;
  MPI_Comm comm;
  MPI_Request request;
  int sum = 0;
  MPI_Comm_idup(world, &comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_group(comm, &all);
  MPI_Group_range_incl(all, 1, (int[][3]){{3, 0, -2}}, &odd);
  if (rank % 2 == 0) return;
  MPI_Comm_create_group(comm, odd, 0, &comm);
  MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
  CHECK(sum == (rank == 3 ? 3 : 4));
  struct { double value; int index; } mine = {1.5, rank}, best;
  MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, comm);
  MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MINLOC, MPI_COMM_SELF);
  CHECK(best.value == 1.5 && best.index == 1);
}

static void topologies(void) {
  MPI_Comm comm;
  int extents[3] = {0}, got[4] = {-1, -1, -1, -1};
  MPI_Dims_create(360, 3, extents);
  CHECK(extents[0] * extents[1] * extents[2] == 360 && extents[0] >= extents[2]);
  MPI_Cart_create(world, 2, (int[]){4, 1}, (int[]){1, 0}, 0, &comm);
  MPI_Neighbor_alltoall((int[]){rank, 10 + rank, 0, 0}, 1, MPI_INT, got, 1, MPI_INT, comm);
  CHECK(got[0] == 10 + previous && got[1] == next && got[2] == -1 && got[3] == -1);
  MPI_Dist_graph_create(world, 1, &next, (int[]){1}, &previous, (int[]){7}, MPI_INFO_NULL, 0, &comm);
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, comm);
  CHECK(got[0] == (rank + 2) % 4);
}

static int count_deletion(MPI_Comm comm, int key, void *value, void *state) {
  ++*(int *)value;
  return MPI_SUCCESS;
}

static int last_error;
static void note_error(MPI_Comm *comm, int *code, ...) { last_error = class_of(*code); }

static void attributes_and_errors(void) {
  int key, deletions = 0, flag, *value, pair[2] = {0};
  MPI_Comm first, second;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, count_deletion, &key, NULL);
  MPI_Comm_dup(world, &first);
  MPI_Comm_set_attr(first, key, &deletions);
  MPI_Comm_dup(first, &second);
  MPI_Comm_free(&first);
  MPI_Comm_get_attr(second, key, &value, &flag);
  CHECK(flag && value == &deletions && deletions == 1);
  MPI_Comm_get_attr(world, MPI_TAG_UB, &value, &flag);
  CHECK(flag && *value >= 32767);

  MPI_Errhandler handler;
  MPI_Request request;
  MPI_Comm_create_errhandler(note_error, &handler);
  MPI_Comm_set_errhandler(second, handler);
  MPI_Send(pair, 1, MPI_INT, 4, 0, second);
  CHECK(last_error == MPI_ERR_RANK);
  MPI_Isend(pair, 2, MPI_INT, next, 0, second, &request);
  CHECK(class_of(MPI_Recv(&flag, 1, MPI_INT, previous, 0, second, MPI_STATUS_IGNORE)) == MPI_ERR_TRUNCATE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_delete_attr(second, key);
}

static void one_sided(void) {
  MPI_Win window;
  MPI_Group all, before, after;
  long *cells, old, sum;
  MPI_Win_allocate(2 * sizeof *cells, sizeof *cells, MPI_INFO_NULL, world, &cells, &window);
  cells[0] = cells[1] = 0;
  MPI_Barrier(world);
  for (int round = 0; round < 5; ++round) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Get(&old, 1, MPI_LONG, 0, 0, 1, MPI_LONG, window);
    MPI_Win_flush(0, window);
    MPI_Put(&(long){old + 1}, 1, MPI_LONG, 0, 0, 1, MPI_LONG, window);
    MPI_Win_unlock(0, window);
  }
  MPI_Win_lock_all(0, window);
  MPI_Fetch_and_op(&(long){1}, &old, MPI_LONG, 0, 1, MPI_SUM, window);
  MPI_Win_unlock_all(window);
  MPI_Allreduce(&old, &sum, 1, MPI_LONG, MPI_SUM, world);
  CHECK(sum == 0 + 1 + 2 + 3 && (rank > 0 || cells[0] == 20));

  MPI_Comm_group(world, &all);
  MPI_Group_incl(all, 1, &previous, &before);
  MPI_Group_incl(all, 1, &next, &after);
  MPI_Win_post(before, 0, window);
  MPI_Win_start(after, 0, window);
  MPI_Put(&(long){rank}, 1, MPI_LONG, next, 0, 1, MPI_LONG, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  CHECK(cells[0] == previous);
  MPI_Win_free(&window);
}

static void shared_memory(void) {
  MPI_Comm node;
  MPI_Win window;
  MPI_Aint bytes;
  volatile int *own, *first;
  int place, unit;
  MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &place);
  MPI_Win_allocate_shared(sizeof *own, sizeof *own, MPI_INFO_NULL, node, &own, &window);
  MPI_Win_shared_query(window, 0, &bytes, &unit, &first);
  CHECK(own == first + place);
  *own = 0;
  MPI_Barrier(node);
  MPI_Win_lock_all(0, window);
  if (place == 1) *own = 42;
  while (first[1] != 42) MPI_Win_sync(window);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void files(void) {
  MPI_File file;
  MPI_Datatype every_fourth;
  char text[20] = {0};
  CHECK(class_of(MPI_File_open(world, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file)) == MPI_ERR_NO_SUCH_FILE);
  MPI_Type_create_resized(MPI_CHAR, 0, 4, &every_fourth);
  MPI_Type_commit(&every_fourth);
  MPI_File_open(world, "letters", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, rank, MPI_CHAR, every_fourth, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, (char[]){'a' + rank, 'A' + rank}, 2, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, 8, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  MPI_File_write_ordered(file, "123", rank, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Barrier(world);
  FILE *stream = fopen("letters", "r");
  CHECK(fgets(text, sizeof text, stream) && !strcmp(text, "abcdABCD112123"));
}

static void *sum_ranks(void *sum) {
  MPI_Allreduce(&rank, sum, 1, MPI_INT, MPI_SUM, world);
  return NULL;
}

static void threads(void) {
  pthread_t thread;
  int sum = 0;
  pthread_create(&thread, NULL, sum_ranks, &sum);
  pthread_join(thread, NULL);
  CHECK(sum == 6);
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(world, &rank);
  CHECK(level >= MPI_THREAD_SERIALIZED);
  next = (rank + 1) % 4;
  previous = (rank + 3) % 4;
  matching();
  intercommunicators();
  groups();
  topologies();
  attributes_and_errors();
  one_sided();
  shared_memory();
  files();
  threads();
  MPI_Finalize();
  if (rank == 0) puts("all is well");
  return 0;
}
