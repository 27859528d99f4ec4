/* Shares a study's replications among ranks. It is one file, since users compile it themselves.
 *
 * A worker is a rank that takes replications: every rank, or with groups each group's rank 0. Each
 * node begins with what its workers would get if all took turns, in a queue in shared memory. Once
 * that is empty, its workers steal from other nodes, by messages.
 *
 * MPI may do nothing for a rank until that rank next calls it, so a one-sided counter would stall
 * everyone whenever its owner computes. Here a worker that has work waits only for one that is
 * idle, and work moves only to a worker that can begin it at once. */
#if !defined(_POSIX_C_SOURCE) && defined(__STRICT_ANSI__)
#define _POSIX_C_SOURCE 200809L
#endif

#include "cuesim_mpi.h"

#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* ---- Errors ---------------------------------------------------------------------------------- */

/* A rank without memory could not go on with the others. */
static void *allocate(size_t size) {
  void *memory = calloc(1, size + 1);
  if (!memory) MPI_Abort(MPI_COMM_WORLD, CUESIM_ERROR_EXHAUSTED);
  return memory;
}

/* Puts a message in `cuesim_last_error`, and gives `status`. */
static cuesim_status fail(cuesim_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *message = allocate(size);
  va_start(arguments, format);
  vsnprintf(message, size, format, arguments);
  va_end(arguments);
  cuesim_set_last_error(message);
  free(message);
  return status;
}

/* The last error, less the name of any call of the library's that gave it. */
static const char *last_cause(void) {
  const char *message = cuesim_last_error(), *colon = strstr(message, ": ");
  return colon && strncmp(message, "cuesim_", strlen("cuesim_")) == 0 ? colon + 2 : message;
}

/* Every call returns through this, so that its message begins with the name that the host used. */
static cuesim_status named(const char *call, cuesim_status status) {
  return status == CUESIM_OK ? status : fail(status, "%s: %s", call, last_cause());
}

static int rank_in(MPI_Comm ranks) {
  int rank;
  MPI_Comm_rank(ranks, &rank);
  return rank;
}

static int size_of(MPI_Comm ranks) {
  int size;
  MPI_Comm_size(ranks, &size);
  return size;
}

static bool on_any_rank(MPI_Comm ranks, int condition) {
  MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_INT, MPI_LOR, ranks);
  return condition;
}

/* Gives every rank the error of the lowest rank that has one. */
static cuesim_status agree(MPI_Comm ranks, cuesim_status own) {
  int root = own == CUESIM_OK ? INT_MAX : rank_in(ranks);
  MPI_Allreduce(MPI_IN_PLACE, &root, 1, MPI_INT, MPI_MIN, ranks);
  if (root == INT_MAX) return CUESIM_OK;
  cuesim_status status = own;
  int length = (int)strlen(last_cause());
  MPI_Bcast(&status, 1, MPI_INT32_T, root, ranks);
  MPI_Bcast(&length, 1, MPI_INT, root, ranks);
  char *cause = allocate((size_t)length);
  if (rank_in(ranks) == root) memcpy(cause, last_cause(), (size_t)length);
  MPI_Bcast(cause, length, MPI_CHAR, root, ranks);
  if (status != own) fail(status, "on rank %d, %s", root, cause);
  free(cause);
  return status;
}

static cuesim_status check_mpi_is_running(void) {
  int initialised, finalised;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  if (finalised) return fail(CUESIM_ERROR_STATE, "MPI_Finalize has been called");
  if (!initialised) return fail(CUESIM_ERROR_STATE, "MPI_Init has not been called");
  return CUESIM_OK;
}

static cuesim_status check_communicator(MPI_Comm communicator, const char *name) {
  int is_inter;
  if (communicator == MPI_COMM_NULL)
    return fail(CUESIM_ERROR_ARGUMENT, "the %s is MPI_COMM_NULL", name);
  if (MPI_Comm_test_inter(communicator, &is_inter) != MPI_SUCCESS)
    return fail(CUESIM_ERROR_ARGUMENT, "the %s is not valid", name);
  if (is_inter) return fail(CUESIM_ERROR_ARGUMENT, "the %s is an intercommunicator", name);
  return CUESIM_OK;
}

/* ---- A node's queue -------------------------------------------------------------------------- */

/* Part of what `width` workers, from `first_worker` on, would run if all workers took turns:
 * the places from `next` to before `end` in the list of those replications. */
struct range {
  int64_t first_worker, width, next, end;
};

/* What the workers of a node share. The lock is held only for a few loads and stores. */
struct queue {
  atomic_flag lock;
  bool cancelled;
  int64_t finished;
  /* One for each worker, for what it steals. The first begins as the node's own share. */
  struct range ranges[];
};

/* A worker on another node, with which this one trades work. */
struct neighbour {
  int rank;
  /* Whether it has asked for work and had no offer since, and whether it has yet to answer one. */
  bool is_idle, owes_answer;
  /* The buffer of the last GRANT to it. */
  struct range granted;
};

enum { MOST_NEIGHBOURS = 64 };

struct worker {
  /* All the workers, numbered so that those of a node are consecutive. */
  MPI_Comm all;
  int rank, size, node_rank, node_size;
  int64_t total;
  /* MPI_WIN_NULL if the queue is this worker's alone. */
  MPI_Win window;
  struct queue *queue;
  /* The replication last taken, or 0. */
  int64_t current;
  /* How many are finished: by this worker, by its node when it last looked, and in all at least. */
  int64_t finished_here, finished_on_node, finished_in_all;

  /* The rest is used only if there are other nodes. */
  struct neighbour neighbours[MOST_NEIGHBOURS];
  int neighbour_count, goodbyes;
  enum { WORKING, ASKING, AWAITING_GRANT } state;
  bool has_sent_cancel, run_is_over;
  MPI_Request inbox, census;
  struct range received;
  int64_t census_sums[2];
  double next_poll, next_census;
};

static struct queue *lock(const struct worker *worker) {
  while (atomic_flag_test_and_set(&worker->queue->lock)) sched_yield();
  return worker->queue;
}

static void unlock(const struct worker *worker) { atomic_flag_clear(&worker->queue->lock); }

static int64_t length(const struct range *range) { return range->end - range->next; }

/* The first range that has replications left, or NULL. The caller holds the lock. */
static struct range *front(const struct worker *worker) {
  for (int i = 0; i < worker->node_size && !worker->queue->cancelled; i++)
    if (length(&worker->queue->ranges[i]) > 0) return &worker->queue->ranges[i];
  return NULL;
}

/* Takes one part in `parts` of the front range, rounded up. It is empty if the queue is. */
static struct range take_part(const struct worker *worker, int64_t parts) {
  struct range part = {0};
  lock(worker);
  struct range *range = front(worker);
  if (range) {
    part = *range;
    part.end = range->next += (length(range) + parts - 1) / parts;
  }
  unlock(worker);
  return part;
}

/* Takes one replication, and gives its number, or 0 if the queue is empty. */
static int64_t take(const struct worker *worker) {
  const struct range one = take_part(worker, worker->total); /* No range is longer than that. */
  if (length(&one) == 0) return 0;
  return one.next / one.width * worker->size + one.first_worker + one.next % one.width + 1;
}

static bool has_work(const struct worker *worker) {
  lock(worker);
  const bool found = front(worker) != NULL;
  unlock(worker);
  return found;
}

static void cancel_queue(const struct worker *worker) {
  lock(worker)->cancelled = true;
  unlock(worker);
}

static bool is_queue_cancelled(const struct worker *worker) {
  const bool cancelled = lock(worker)->cancelled;
  unlock(worker);
  return cancelled;
}

/* Adds `count` replications of its own, and those that the rest of its node has finished since. */
static void count_finished(struct worker *worker, int count) {
  const int64_t on_node = lock(worker)->finished += count;
  unlock(worker);
  worker->finished_here += count;
  worker->finished_in_all += on_node - worker->finished_on_node;
  worker->finished_on_node = on_node;
}

/* Gives the workers of a node one queue, and says whether MPI could. */
static bool share_queue(struct worker *worker, MPI_Comm node) {
  MPI_Aint size = (MPI_Aint)(sizeof(struct queue) + (size_t)size_of(node) * sizeof(struct range));
  int unit;
  MPI_Comm_set_errhandler(node, MPI_ERRORS_RETURN);
  const int code = MPI_Win_allocate_shared(rank_in(node) == 0 ? size : 0, 1, MPI_INFO_NULL, node,
                                           &worker->queue, &worker->window);
  MPI_Comm_set_errhandler(node, MPI_ERRORS_ARE_FATAL);
  if (on_any_rank(node, code != MPI_SUCCESS)) return false;
  MPI_Win_shared_query(worker->window, 0, &size, &unit, &worker->queue);
  return true;
}

static void fill_queue(const struct worker *worker) {
  const int64_t width = worker->node_size, rounds = worker->total / worker->size;
  int64_t last_round = worker->total % worker->size - worker->rank;
  last_round = last_round < 0 ? 0 : last_round > width ? width : last_round;
  struct queue *queue = worker->queue;
  queue->cancelled = false;
  queue->finished = 0;
  for (int i = 0; i < width; i++) queue->ranges[i] = (struct range){0};
  /* The first round is left out: each worker begins with its own. */
  queue->ranges[0] = (struct range){worker->rank, width, width, rounds * width + last_round};
  unlock(worker);
}

/* ---- Work stealing between nodes ------------------------------------------------------------- */

/* An idle worker sends ASK to all its neighbours, since it cannot know which will be free first.
 * One that has work to spare answers, between two replications, with OFFER. The idle worker sends
 * ACCEPT to the first, and WITHDRAW to the rest. It then gets a GRANT, which holds a range.
 *
 * CANCEL spreads from neighbour to neighbour. GOODBYE is the last message to each. */
enum tag { HELLO, ASK, OFFER, ACCEPT, WITHDRAW, GRANT, CANCEL, GOODBYE };

enum { RANGE_FIELDS = sizeof(struct range) / sizeof(int64_t), IDLE_NANOSECONDS = 50000 };

/* In seconds: the least time between a busy worker's looks at its messages, and between its
 * censuses, and the longest that it waits for the answer to an offer. */
static const double POLL_INTERVAL = 0.0005, CENSUS_INTERVAL = 0.05, OFFER_TIMEOUT = 0.002;

/* Never waits. GOODBYE shows in the end that every message has arrived. */
static void post(const struct worker *worker, const struct neighbour *to, enum tag tag) {
  MPI_Request request;
  MPI_Isend(&to->granted, tag == GRANT ? RANGE_FIELDS : 0, MPI_INT64_T, to->rank, tag, worker->all,
            &request);
  MPI_Request_free(&request);
}

static void post_to_all(const struct worker *worker, enum tag tag) {
  for (int i = 0; i < worker->neighbour_count; i++) post(worker, &worker->neighbours[i], tag);
}

static void open_inbox(struct worker *worker) {
  MPI_Irecv(&worker->received, RANGE_FIELDS, MPI_INT64_T, MPI_ANY_SOURCE, MPI_ANY_TAG, worker->all,
            &worker->inbox);
}

static struct neighbour *find_neighbour(struct worker *worker, int rank) {
  for (int i = 0; i < worker->neighbour_count; i++)
    if (worker->neighbours[i].rank == rank) return &worker->neighbours[i];
  return NULL;
}

static void add_neighbour(struct worker *worker, int rank) {
  const int node_first = worker->rank - worker->node_rank;
  const bool on_this_node = node_first <= rank && rank < node_first + worker->node_size;
  if (!on_this_node && !find_neighbour(worker, rank))
    worker->neighbours[worker->neighbour_count++].rank = rank;
}

/* Neighbours are 1, 2, 4, ... apart round a ring, so work reaches any worker in few hops. They
 * greet each other now, since making a connection may need both ends to be inside MPI. */
static void meet_neighbours(struct worker *worker) {
  for (int64_t distance = 1; distance < worker->size; distance *= 2) {
    const int above = (int)((worker->rank + distance) % worker->size);
    const int below = (int)((worker->rank + worker->size - distance) % worker->size);
    add_neighbour(worker, above);
    add_neighbour(worker, below);
    MPI_Sendrecv(NULL, 0, MPI_BYTE, above, HELLO, NULL, 0, MPI_BYTE, below, HELLO, worker->all,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(NULL, 0, MPI_BYTE, below, HELLO, NULL, 0, MPI_BYTE, above, HELLO, worker->all,
                 MPI_STATUS_IGNORE);
  }
  worker->census = worker->inbox = MPI_REQUEST_NULL;
  if (worker->neighbour_count > 0) open_inbox(worker);
}

static void accept_offer(struct worker *worker, const struct neighbour *from) {
  worker->state = AWAITING_GRANT;
  for (int i = 0; i < worker->neighbour_count; i++)
    post(worker, &worker->neighbours[i], &worker->neighbours[i] == from ? ACCEPT : WITHDRAW);
}

/* The thief gets an equal part with this node's workers and the other idle neighbours. */
static void grant(struct worker *worker, struct neighbour *thief) {
  int64_t parts = worker->node_size + 1;
  for (int i = 0; i < worker->neighbour_count; i++) parts += worker->neighbours[i].is_idle;
  thief->granted = take_part(worker, parts);
  post(worker, thief, GRANT);
}

static void handle(struct worker *worker, struct neighbour *from, enum tag tag) {
  if (tag == ASK) from->is_idle = true;
  if (tag == ACCEPT || tag == WITHDRAW || tag == GOODBYE) from->is_idle = from->owes_answer = false;
  if (tag == GOODBYE) worker->goodbyes++;
  if (worker->run_is_over) return;
  if (tag == OFFER && worker->state == ASKING) accept_offer(worker, from);
  if (tag == ACCEPT) grant(worker, from);
  if (tag == CANCEL) cancel_queue(worker);
  if (tag == GRANT) {
    lock(worker)->ranges[worker->node_rank] = worker->received;
    unlock(worker);
    worker->state = WORKING;
  }
}

/* Handles the messages that have arrived, and waits for none. */
static void read_inbox(struct worker *worker) {
  while (worker->inbox != MPI_REQUEST_NULL) {
    int arrived;
    MPI_Status message;
    MPI_Test(&worker->inbox, &arrived, &message);
    if (!arrived) return;
    handle(worker, find_neighbour(worker, message.MPI_SOURCE), (enum tag)message.MPI_TAG);
    if (worker->goodbyes < worker->neighbour_count) open_inbox(worker);
  }
}

/* The workers sum, again and again, how many replications each has finished and whether it has
 * been cancelled. All see the same sums, so all find the run to be over at the same census. */
static void take_census(struct worker *worker, bool is_idle) {
  int64_t *sums = worker->census_sums;
  if (worker->census == MPI_REQUEST_NULL) {
    if (worker->run_is_over || (!is_idle && MPI_Wtime() < worker->next_census)) return;
    sums[0] = worker->finished_here;
    sums[1] = is_queue_cancelled(worker);
    MPI_Iallreduce(MPI_IN_PLACE, sums, 2, MPI_INT64_T, MPI_SUM, worker->all, &worker->census);
  }
  int done;
  MPI_Test(&worker->census, &done, MPI_STATUS_IGNORE);
  if (!done) return;
  count_finished(worker, 0); /* Or those in the sum might be added to it again. */
  if (sums[0] > worker->finished_in_all) worker->finished_in_all = sums[0];
  if (sums[1] > 0) cancel_queue(worker);
  worker->run_is_over = sums[0] == worker->total || sums[1] > 0;
  worker->next_census = MPI_Wtime() + CENSUS_INTERVAL;
}

static void poll_others(struct worker *worker, bool is_idle) {
  read_inbox(worker);
  if (!worker->has_sent_cancel && is_queue_cancelled(worker)) {
    post_to_all(worker, CANCEL);
    worker->has_sent_cancel = true;
  }
  take_census(worker, is_idle);
}

/* Before a replication, offers spare work to each idle neighbour. An answer takes a round trip: a
 * neighbour either is still idle, or has sent WITHDRAW already. One that is late is heard later. */
static void serve_thieves(struct worker *worker) {
  if (MPI_Wtime() < worker->next_poll) return;
  poll_others(worker, false);
  for (int i = 0; i < worker->neighbour_count; i++) {
    struct neighbour *thief = &worker->neighbours[i];
    if (!thief->is_idle || !has_work(worker)) continue;
    thief->is_idle = false;
    thief->owes_answer = true;
    post(worker, thief, OFFER);
    const double deadline = MPI_Wtime() + OFFER_TIMEOUT;
    while (thief->owes_answer && MPI_Wtime() < deadline) read_inbox(worker);
  }
  worker->next_poll = MPI_Wtime() + POLL_INTERVAL;
}

static void pause_briefly(void) {
  nanosleep(&(struct timespec){.tv_nsec = IDLE_NANOSECONDS}, NULL);
}

/* Waits for a replication that this worker, or another on its node, has stolen. Gives 0 once the
 * run is over. */
static int64_t steal(struct worker *worker) {
  for (poll_others(worker, true); !worker->run_is_over; poll_others(worker, true)) {
    const int64_t number = worker->state == AWAITING_GRANT ? 0 : take(worker);
    if (number) {
      if (worker->state == ASKING) post_to_all(worker, WITHDRAW);
      worker->state = WORKING;
      worker->next_poll = 0; /* Idle neighbours get their part before this one begins. */
      return number;
    }
    if (worker->state == WORKING) {
      post_to_all(worker, ASK);
      worker->state = ASKING;
    }
    pause_briefly();
  }
  post_to_all(worker, GOODBYE);
  for (read_inbox(worker); worker->inbox != MPI_REQUEST_NULL; read_inbox(worker)) pause_briefly();
  return 0;
}

/* ---- A worker's run -------------------------------------------------------------------------- */

/* Collective among `workers`. One that can share no memory counts as a node of its own. */
static void start_worker(struct worker *worker, MPI_Comm workers, int64_t total) {
  MPI_Comm node;
  int node_key = rank_in(workers);
  MPI_Comm_split_type(workers, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  if (size_of(node) > 1 && share_queue(worker, node)) {
    worker->node_rank = rank_in(node);
    worker->node_size = size_of(node);
    MPI_Bcast(&node_key, 1, MPI_INT, 0, node);
  } else {
    worker->node_size = 1;
    worker->window = MPI_WIN_NULL;
    worker->queue = allocate(sizeof(struct queue) + sizeof(struct range));
  }
  MPI_Comm_split(workers, 0, node_key, &worker->all);
  worker->rank = rank_in(worker->all);
  worker->size = size_of(worker->all);
  worker->total = total;
  if (worker->node_rank == 0) fill_queue(worker);
  if (worker->node_size < worker->size) meet_neighbours(worker);
  MPI_Comm_free(&node);
  MPI_Barrier(worker->all);
}

/* The worker's next replication, or 0 when the run is over for it. */
static int64_t next_replication(struct worker *worker, bool cancelled) {
  const bool is_first = worker->current == 0;
  count_finished(worker, !is_first);
  if (cancelled) cancel_queue(worker);
  const bool has_own = is_first && !cancelled && worker->rank < worker->total;
  worker->current = has_own ? worker->rank + 1 : take(worker);
  if (worker->node_size < worker->size) {
    if (!worker->current) worker->current = steal(worker);
    if (worker->current) serve_thieves(worker);
  }
  return worker->current;
}

static void stop_worker(struct worker *worker) {
  if (worker->window == MPI_WIN_NULL)
    free(worker->queue);
  else
    MPI_Win_free(&worker->window);
  MPI_Comm_free(&worker->all);
}

/* ---- Groups and tables ----------------------------------------------------------------------- */

struct cuesim_mpi_share {
  cuesim_study *study;
  /* Copies of the host's communicators, so that no message is taken for one of its own. */
  MPI_Comm ranks, group;
  /* Only a group's rank 0 is a worker. */
  bool is_worker, is_done;
  struct worker worker;
  /* The replication that the group was last given, or 0. */
  int64_t current;
  /* Whether all the group's ranks have reached the model for that replication. */
  enum { UNDECIDED, ALL_ENTERED, CALLED_OFF } entry;
  /* Whether this rank reached the model and was turned back, which leaves an empty row. */
  bool has_void_row;
  /* Whether this rank has rows for the others: a worker, or one that has kept a failure. */
  bool gives_rows;
};

/* A study that has been freed counts as cancelled. */
static cuesim_study_totals totals_of(const cuesim_study *study) {
  cuesim_study_totals totals = {0};
  totals.cancelled = cuesim_study_counts(study, &totals) != CUESIM_OK || totals.cancelled;
  return totals;
}

static int64_t finished_in(const cuesim_study *study) {
  const cuesim_study_totals totals = totals_of(study);
  return totals.succeeded + totals.failed;
}

static bool has_failed(const cuesim_study *study, int64_t replication) {
  int64_t cause_length = 0;
  cuesim_study_failure(study, replication, NULL, 0, &cause_length);
  return cause_length > 0;
}

/* Copies `group` by splitting the whole, which cannot hang even if the ranks disagree about it. */
static cuesim_status copy_group(cuesim_mpi_share *share, MPI_Comm group) {
  MPI_Group members, everyone;
  int leader, likeness;
  MPI_Comm_group(group, &members);
  MPI_Comm_group(share->ranks, &everyone);
  MPI_Group_translate_ranks(members, 1, &(int){0}, everyone, &leader);
  MPI_Group_free(&members);
  MPI_Group_free(&everyone);
  if (leader == MPI_UNDEFINED) leader = rank_in(share->ranks);
  MPI_Comm_split(share->ranks, leader, rank_in(group), &share->group);
  MPI_Comm_compare(group, share->group, &likeness);
  share->is_worker = share->gives_rows = rank_in(group) == 0;
  if (likeness == MPI_CONGRUENT) return CUESIM_OK;
  return fail(CUESIM_ERROR_ARGUMENT, "the groups do not divide the communicator: each must lie "
                                     "within it, and be passed by all its own ranks");
}

/* Cancels the study on every rank of the group if any has, and says whether one has. */
static bool is_group_cancelled(const cuesim_mpi_share *share) {
  bool cancelled = totals_of(share->study).cancelled;
  if (size_of(share->group) > 1) cancelled = on_any_rank(share->group, cancelled);
  if (cancelled) cuesim_study_cancel(share->study);
  return cancelled;
}

/* A cancelled study skips the model, and another thread may cancel it at any moment. So only from
 * within the model can a rank promise to run it. Each votes once on each replication: there, or
 * else when it comes back for the next. */
static void vote_on_entry(cuesim_mpi_share *share, bool is_in_model) {
  if (share->entry != UNDECIDED) return;
  const bool is_alone = size_of(share->group) == 1;
  share->entry = is_alone || !on_any_rank(share->group, !is_in_model) ? ALL_ENTERED : CALLED_OFF;
  share->has_void_row = is_in_model && share->entry == CALLED_OFF;
}

/* Leaves the group one row for the replication that it has run: that of the lowest rank on which it
 * failed, or else that of rank 0. */
static void keep_one_row(cuesim_mpi_share *share) {
  if (size_of(share->group) == 1) return;
  if (share->has_void_row) cuesim_study_discard(share->study, share->current);
  const int rank = rank_in(share->group);
  int keeper = has_failed(share->study, share->current) ? rank : INT_MAX;
  MPI_Allreduce(MPI_IN_PLACE, &keeper, 1, MPI_INT, MPI_MIN, share->group);
  if (rank == (keeper == INT_MAX ? 0 : keeper))
    share->gives_rows = true;
  else
    cuesim_study_discard(share->study, share->current);
}

/* MPI counts in `int`, and a table may be larger. */
static void broadcast(const cuesim_mpi_share *share, int root, char *bytes, int64_t size) {
  for (; size > 0; bytes += INT_MAX < size ? INT_MAX : size, size -= INT_MAX)
    MPI_Bcast(bytes, INT_MAX < size ? INT_MAX : (int)size, MPI_BYTE, root, share->ranks);
}

/* Gives every rank the rows that the groups have kept. One in trouble takes part to the end. */
static cuesim_status exchange(const cuesim_mpi_share *share) {
  const int rank = rank_in(share->ranks), size = size_of(share->ranks);
  int64_t own_size = 0, *sizes = allocate((size_t)size * sizeof *sizes);
  cuesim_status status = CUESIM_OK;
  if (share->gives_rows) status = cuesim_study_pack(share->study, NULL, 0, &own_size);
  char *own = allocate((size_t)own_size);
  if (own_size > 0) status = cuesim_study_pack(share->study, own, own_size, &own_size);
  if (status != CUESIM_OK) own_size = 0;
  MPI_Allgather(&own_size, 1, MPI_INT64_T, sizes, 1, MPI_INT64_T, share->ranks);
  for (int root = 0; root < size; root++) {
    if (sizes[root] == 0) continue;
    char *bytes = root == rank ? own : allocate((size_t)sizes[root]);
    broadcast(share, root, bytes, sizes[root]);
    if (bytes == own) continue;
    if (status == CUESIM_OK) status = cuesim_study_merge(share->study, bytes, sizes[root]);
    free(bytes);
  }
  free(own);
  free(sizes);
  return agree(share->ranks, status);
}

/* A rank would skip a replication that it alone has finished, and so call it off for its group. */
static cuesim_status check_group_is_in_step(const cuesim_mpi_share *share) {
  int64_t on_worker = finished_in(share->study);
  MPI_Bcast(&on_worker, 1, MPI_INT64_T, 0, share->group);
  if (on_worker == finished_in(share->study)) return CUESIM_OK;
  return fail(CUESIM_ERROR_STATE, "the study has finished replications that no group's rank 0 has");
}

/* A merge keeps a rank's own rows, so those that other ranks than workers brought must go first. */
static cuesim_status replace_earlier_rows(const cuesim_mpi_share *share, bool brought_rows) {
  const bool must_go = brought_rows && !share->is_worker;
  if (!on_any_rank(share->ranks, must_go)) return CUESIM_OK;
  for (int64_t number = must_go ? totals_of(share->study).replications : 0; number > 0; number--)
    cuesim_study_discard(share->study, number);
  return exchange(share);
}

static int32_t never_called(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                            void *user) {
  (void)study, (void)replication, (void)engine, (void)user;
  return 1;
}

/* ---- The calls ------------------------------------------------------------------------------- */

static void free_share(cuesim_mpi_share *share) {
  if (share->group != MPI_COMM_NULL) MPI_Comm_free(&share->group);
  MPI_Comm_free(&share->ranks);
  free(share);
}

/* Checks all that the ranks must agree on. `missing` names an argument that is NULL, if one is. */
static cuesim_status prepare(cuesim_mpi_share *share, MPI_Comm group, const char *missing) {
  cuesim_status status = missing ? fail(CUESIM_ERROR_ARGUMENT, "%s is NULL", missing) : CUESIM_OK;
  if (status == CUESIM_OK) status = cuesim_study_counts(share->study, &(cuesim_study_totals){0});
  if (status == CUESIM_OK) status = check_communicator(group, "group");
  status = agree(share->ranks, status);
  if (status == CUESIM_OK) status = agree(share->ranks, copy_group(share, group));
  if (status != CUESIM_OK) return status;
  const bool brought_rows = finished_in(share->study) > 0;
  status = exchange(share);
  if (status == CUESIM_OK) status = agree(share->ranks, check_group_is_in_step(share));
  if (status == CUESIM_OK) status = replace_earlier_rows(share, brought_rows);
  return status;
}

static cuesim_status begin(cuesim_study *study, MPI_Comm communicator, MPI_Comm group,
                           const char *missing, cuesim_mpi_share **out) {
  MPI_Comm ranks, workers;
  cuesim_status status = check_mpi_is_running();
  if (status == CUESIM_OK) status = check_communicator(communicator, "communicator");
  if (status != CUESIM_OK) return status;
  if (MPI_Comm_dup(communicator, &ranks) != MPI_SUCCESS)
    return fail(CUESIM_ERROR_EXHAUSTED, "MPI could not duplicate the communicator");
  MPI_Comm_set_errhandler(ranks, MPI_ERRORS_ARE_FATAL);

  cuesim_mpi_share *share = allocate(sizeof *share);
  share->study = study;
  share->ranks = ranks;
  share->group = MPI_COMM_NULL;
  status = prepare(share, group, missing);
  if (status != CUESIM_OK) {
    free_share(share);
    return status;
  }
  MPI_Comm_split(ranks, share->is_worker ? 0 : MPI_UNDEFINED, 0, &workers);
  if (share->is_worker) {
    start_worker(&share->worker, workers, totals_of(study).replications);
    MPI_Comm_free(&workers);
  }
  *out = share;
  return CUESIM_OK;
}

cuesim_status cuesim_mpi_begin_groups(cuesim_study *study, MPI_Comm communicator, MPI_Comm group,
                                      cuesim_mpi_share **out) {
  return named(__func__, begin(study, communicator, group, out ? NULL : "out", out));
}

cuesim_status cuesim_mpi_begin(cuesim_study *study, MPI_Comm communicator, cuesim_mpi_share **out) {
  return named(__func__, begin(study, communicator, MPI_COMM_SELF, out ? NULL : "out", out));
}

int64_t cuesim_mpi_next(cuesim_mpi_share *share, int64_t *finished) {
  if (!share || share->is_done || named(__func__, check_mpi_is_running()) != CUESIM_OK) return 0;
  enum { NUMBER, FINISHED, FIELDS };
  int64_t from_worker[FIELDS] = {0};
  if (share->current) {
    vote_on_entry(share, false);
    keep_one_row(share);
  }
  const bool cancelled = is_group_cancelled(share);
  if (share->is_worker) {
    from_worker[NUMBER] = next_replication(&share->worker, cancelled);
    from_worker[FINISHED] = share->worker.finished_in_all;
  }
  if (size_of(share->group) > 1) MPI_Bcast(from_worker, FIELDS, MPI_INT64_T, 0, share->group);
  share->current = from_worker[NUMBER];
  share->entry = UNDECIDED;
  share->is_done = share->current == 0;
  if (finished && !share->is_done) *finished = from_worker[FINISHED];
  return share->current;
}

int32_t cuesim_mpi_enter(cuesim_mpi_share *share) {
  if (!share || !share->current || named(__func__, check_mpi_is_running()) != CUESIM_OK) return 0;
  vote_on_entry(share, true);
  return share->entry == ALL_ENTERED;
}

static cuesim_status end(cuesim_mpi_share *share, cuesim_study_progress_fn progress, void *user) {
  if (!share) return fail(CUESIM_ERROR_HANDLE, "share is NULL");
  cuesim_status status = check_mpi_is_running();
  if (status != CUESIM_OK) {
    if (share->is_worker && share->worker.window == MPI_WIN_NULL) free(share->worker.queue);
    free(share);
    return status;
  }
  if (!share->is_done) {
    cuesim_study_cancel(share->study);
    cuesim_mpi_next(share, NULL);
  }
  if (share->is_worker) stop_worker(&share->worker);
  status = exchange(share);
  if (status == CUESIM_OK) {
    const cuesim_study_totals totals = totals_of(share->study);
    const bool is_incomplete = totals.succeeded + totals.failed < totals.replications;
    if (on_any_rank(share->ranks, totals.cancelled || is_incomplete))
      cuesim_study_cancel(share->study);
    else if (progress)
      progress(totals.replications, totals.replications, user);
    /* Nothing is left to run, so this only reports the failures of all the ranks. */
    status = agree(share->ranks, cuesim_study_run(share->study, 1, never_called, NULL, NULL));
  } else {
    cuesim_study_cancel(share->study);
  }
  free_share(share);
  return status;
}

cuesim_status cuesim_mpi_end(cuesim_mpi_share *share) {
  return named(__func__, end(share, NULL, NULL));
}

/* Runs one replication of the study, in C or in Fortran, behind `cuesim_mpi_enter`. */
typedef void (*replicate_fn)(cuesim_mpi_share *share, int64_t replication, void *context);

static cuesim_status run(cuesim_mpi_share *share, replicate_fn replicate, void *context,
                         cuesim_study_progress_fn progress, void *user) {
  cuesim_study *study = share->study;
  const int64_t total = totals_of(study).replications;
  for (int64_t replication, finished; (replication = cuesim_mpi_next(share, &finished));) {
    if (progress && finished && progress(finished, total, user)) cuesim_study_cancel(study);
    replicate(share, replication, context);
  }
  return end(share, progress, user);
}

struct c_model {
  cuesim_mpi_share *share;
  cuesim_model model;
  void *user;
};

static int32_t enter_c_model(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                             void *context) {
  const struct c_model *c = context;
  return cuesim_mpi_enter(c->share) ? c->model(study, replication, engine, c->user) : 0;
}

/* The study keeps any failure, and every rank hears of it at the end. */
static void replicate_in_c(cuesim_mpi_share *share, int64_t replication, void *context) {
  cuesim_study_run_range(share->study, replication, replication, 1, enter_c_model, NULL, context);
}

static cuesim_status run_in_c(cuesim_study *study, MPI_Comm communicator, MPI_Comm group,
                              cuesim_model model, cuesim_study_progress_fn progress, void *user) {
  cuesim_mpi_share *share = NULL;
  const cuesim_status status = begin(study, communicator, group, model ? NULL : "model", &share);
  if (status != CUESIM_OK) return status;
  return run(share, replicate_in_c, &(struct c_model){share, model, user}, progress, user);
}

cuesim_status cuesim_mpi_run_groups(cuesim_study *study, MPI_Comm communicator, MPI_Comm group,
                                    cuesim_model model, cuesim_study_progress_fn progress,
                                    void *user) {
  return named(__func__, run_in_c(study, communicator, group, model, progress, user));
}

cuesim_status cuesim_mpi_run(cuesim_study *study, MPI_Comm communicator, cuesim_model model,
                             cuesim_study_progress_fn progress, void *user) {
  return named(__func__, run_in_c(study, communicator, MPI_COMM_SELF, model, progress, user));
}

/* Even converting a Fortran handle needs MPI to be running. `group` may be NULL. */
static cuesim_status begin_in_fortran(cuesim_study *study, int communicator, const int *group,
                                      cuesim_mpi_share **out) {
  const cuesim_status status = check_mpi_is_running();
  if (status != CUESIM_OK) return status;
  return begin(study, MPI_Comm_f2c((MPI_Fint)communicator),
               group ? MPI_Comm_f2c((MPI_Fint)*group) : MPI_COMM_SELF, out ? NULL : "out", out);
}

cuesim_status cuesim_mpi_begin_fortran(cuesim_study *study, int communicator,
                                       cuesim_mpi_share **out) {
  return named(__func__, begin_in_fortran(study, communicator, NULL, out));
}

/* Private to cuesim_mpi.f90, and so not in the header. */
cuesim_status cuesim_mpi_run_fortran(cuesim_study *study, int communicator, const int *group,
                                     replicate_fn replicate, cuesim_study_progress_fn progress,
                                     void *context);

cuesim_status cuesim_mpi_run_fortran(cuesim_study *study, int communicator, const int *group,
                                     replicate_fn replicate, cuesim_study_progress_fn progress,
                                     void *context) {
  cuesim_mpi_share *share = NULL;
  cuesim_status status = begin_in_fortran(study, communicator, group, &share);
  if (status == CUESIM_OK) status = run(share, replicate, context, progress, context);
  return named("cuesim_mpi_run", status);
}
