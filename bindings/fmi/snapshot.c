/* The states that an importer gets and sets. Each holds a clone of the engine.
 *
 * A serialised state is that engine's checkpoint, whose checksum so covers it all. The host's block
 * in it is the FMU's token, the progress, the slots and the name of the trace's file.
 */
#include "fmu.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct Snapshot {
  State state;
  /* It is freed with the instance that made it, though any of the same FMU may be set to it. */
  const Instance *owner;
  /* Its serialised form, once that has been asked for. */
  void *bytes;
  int64_t size;
  /* Held while it is copied or packed, since an engine refuses a second thread. */
  pthread_mutex_t use;
  struct Snapshot *next;
} Snapshot;

/* All of them, the newest first. A handle is looked up here before it is trusted. */
static Snapshot *snapshots;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The link that leads to a handle, or else the last one. The caller holds the lock. */
static Snapshot **link_to(const void *handle) {
  Snapshot **link = &snapshots;
  while (*link && *link != handle) link = &(*link)->next;
  return link;
}

static Snapshot *find(Instance *self, const void *handle) {
  pthread_mutex_lock(&lock);
  Snapshot *found = *link_to(handle);
  if (found && strcmp(found->owner->model.token, self->model.token) != 0) found = NULL;
  pthread_mutex_unlock(&lock);
  if (!found) fail(self, "the state is null, has been freed, or is not one of this FMU's");
  return found;
}

static void unlink_and_free(Snapshot **link) {
  Snapshot *snapshot = *link;
  *link = snapshot->next;
  free_state(&snapshot->state);
  free(snapshot->bytes);
  pthread_mutex_destroy(&snapshot->use);
  free(snapshot);
}

/* Takes over a state, and keeps it in place of an `old` snapshot's, or else in a new one. */
static bool keep(Instance *self, State *state, Snapshot *old, void **handle) {
  Snapshot *snapshot = old ? old : calloc(1, sizeof *snapshot);
  if (!allocated(self, snapshot)) {
    free_state(state);
    return false;
  }
  free_state(&snapshot->state);
  free(snapshot->bytes);
  snapshot->state = *state;
  snapshot->bytes = NULL;
  if (!old) {
    pthread_mutex_init(&snapshot->use, NULL);
    pthread_mutex_lock(&lock);
    snapshot->owner = self;
    snapshot->next = snapshots;
    snapshots = snapshot;
    pthread_mutex_unlock(&lock);
  }
  *handle = snapshot;
  return true;
}

static size_t size_of_slots(const Instance *self) { return self->model.count * sizeof(Slot); }

/* Gives a state its own copies of these. `trace_file` may be NULL. */
static bool fill(Instance *self, State *state, const void *slots, const char *trace_file) {
  if (!allocated(self, state->slots = malloc(size_of_slots(self)))) return false;
  memcpy(state->slots, slots, size_of_slots(self));
  return !trace_file || allocated(self, state->trace_file = strdup(trace_file));
}

static bool copy_state(Instance *self, const State *original, State *copy) {
  *copy = (State){.progress = original->progress};
  if (check(self, cuesim_engine_clone(original->engine, &copy->engine)) &&
      fill(self, copy, original->slots, original->trace_file))
    return true;
  free_state(copy);
  return false;
}

bool get_state(Instance *self, void **handle) {
  if (!present(self, handle, "the pointer to the state")) return false;
  Snapshot *old = *handle ? find(self, *handle) : NULL;
  State copy;
  return (old || !*handle) && copy_state(self, &self->state, &copy) &&
         keep(self, &copy, old, handle);
}

bool set_state(Instance *self, void *handle) {
  Snapshot *snapshot = find(self, handle);
  if (!snapshot) return false;
  if (snapshot->state.progress.uses_event_mode != self->state.progress.uses_event_mode)
    return fail(self, "the state is that of an instance with another eventModeUsed");
  State copy;
  pthread_mutex_lock(&snapshot->use);
  const bool is_copied = copy_state(self, &snapshot->state, &copy);
  pthread_mutex_unlock(&snapshot->use);
  if (!is_copied) return false;
  free_state(&self->state);
  self->state = copy;
  return connect_log(self);
}

bool free_snapshot(Instance *self, void **handle) {
  if (!handle || !*handle) return true;
  if (!find(self, *handle)) return false;
  pthread_mutex_lock(&lock);
  unlink_and_free(link_to(*handle));
  pthread_mutex_unlock(&lock);
  *handle = NULL;
  return true;
}

void free_snapshots_of(const Instance *self) {
  pthread_mutex_lock(&lock);
  for (Snapshot **link = &snapshots; *link;) {
    if ((*link)->owner == self) unlink_and_free(link);
    else link = &(*link)->next;
  }
  pthread_mutex_unlock(&lock);
}

/* Where each part of the host's block begins. Both texts end in a NUL. */
typedef struct {
  size_t progress, slots, trace_file;
} Layout;

static Layout layout_of(const Instance *self) {
  const size_t progress = strlen(self->model.token) + 1, slots = progress + sizeof(Progress);
  return (Layout){progress, slots, slots + size_of_slots(self)};
}

static bool write_block(Instance *self, const State *state) {
  const Layout at = layout_of(self);
  const char *trace_file = state->trace_file ? state->trace_file : "";
  const size_t size = at.trace_file + strlen(trace_file) + 1;
  char *block = malloc(size);
  if (!allocated(self, block)) return false;
  strcpy(block, self->model.token);
  memcpy(block + at.progress, &state->progress, sizeof(Progress));
  memcpy(block + at.slots, state->slots, size_of_slots(self));
  strcpy(block + at.trace_file, trace_file);
  const bool is_set = check(self, cuesim_checkpoint_set_data(state->engine, block, (int64_t)size));
  free(block);
  return is_set;
}

static bool read_block(Instance *self, const char *block, size_t size, State *state) {
  const Layout at = layout_of(self);
  if (size <= at.trace_file || block[size - 1] || strcmp(block, self->model.token) != 0)
    return fail(self, "the bytes are not a state of this FMU");
  memcpy(&state->progress, block + at.progress, sizeof(Progress));
  const Progress *progress = &state->progress;
  if (__builtin_popcount(progress->mode) != 1 || !(progress->mode & ANY_MODE) ||
      !isfinite(progress->time) || !isfinite(progress->stop_time) || !isfinite(progress->drift) ||
      !isfinite(progress->longest_step))
    return fail(self, "the state is damaged");
  return fill(self, state, block + at.slots, block[at.trace_file] ? block + at.trace_file : NULL);
}

static bool pack(Instance *self, Snapshot *snapshot) {
  const cuesim_engine *engine = snapshot->state.engine;
  int64_t *size = &snapshot->size;
  if (write_block(self, &snapshot->state) &&
      check(self, cuesim_checkpoint_pack(engine, NULL, 0, size)) &&
      allocated(self, snapshot->bytes = malloc((size_t)*size)) &&
      check(self, cuesim_checkpoint_pack(engine, snapshot->bytes, *size, size)))
    return true;
  free(snapshot->bytes);
  snapshot->bytes = NULL;
  return false;
}

/* Gives the snapshot with its `bytes`, or NULL. */
static const Snapshot *packed(Instance *self, void *handle) {
  Snapshot *snapshot = find(self, handle);
  if (!snapshot) return NULL;
  pthread_mutex_lock(&snapshot->use);
  const bool is_packed = snapshot->bytes || pack(self, snapshot);
  pthread_mutex_unlock(&snapshot->use);
  return is_packed ? snapshot : NULL;
}

bool serialized_size(Instance *self, void *handle, size_t *size) {
  const Snapshot *snapshot = packed(self, handle);
  if (!snapshot || !present(self, size, "the pointer to the size")) return false;
  *size = (size_t)snapshot->size;
  return true;
}

bool serialize(Instance *self, void *handle, void *bytes, size_t size) {
  const Snapshot *snapshot = packed(self, handle);
  if (!snapshot || !present(self, bytes, "the array of bytes")) return false;
  const size_t needed = (size_t)snapshot->size;
  if (size < needed) return fail(self, "the state needs %zu bytes, not %zu", needed, size);
  memcpy(bytes, snapshot->bytes, needed);
  return true;
}

bool deserialize(Instance *self, const void *bytes, size_t size, void **handle) {
  if (!present(self, handle, "the pointer to the state")) return false;
  State state = {0};
  char *block = NULL;
  int64_t length;
  const bool is_read = check(self, cuesim_checkpoint_unpack(bytes, (int64_t)size, &state.engine)) &&
                       check(self, cuesim_checkpoint_data(state.engine, NULL, 0, &length)) &&
                       allocated(self, block = malloc((size_t)length + 1)) &&
                       check(self, cuesim_checkpoint_data(state.engine, block, length, &length)) &&
                       read_block(self, block, (size_t)length, &state);
  free(block);
  if (is_read) return keep(self, &state, NULL, handle);
  free_state(&state);
  return false;
}
