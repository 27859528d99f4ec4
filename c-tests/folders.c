/* A run's folder is copied, moved, reached through links and restarted, with kills in between. */
#define _GNU_SOURCE
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { STEPS = 3000, INTERVAL = 500, ROUNDS = 40 };

/* These stand in for libc's. A program is killed at its n-th sync, which is in the middle of a save
 * or of a restart's cut; nothing here needs a real one. And in a container, ids may have no names. */
static int syncs_to_live = -1, is_in_container;

int fsync(int file) {
  (void)file;
  return syncs_to_live-- == 0 ? raise(SIGKILL) : 0;
}

int fdatasync(int file) { return fsync(file); }

int fchown(int file, uid_t owner, gid_t group) {
  return is_in_container ? (errno = EINVAL, -1) : (int)syscall(SYS_fchown, file, owner, group);
}

/* The text lasts for the next seven calls. */
__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...) {
  static char buffers[8][512];
  static int next;
  char *buffer = buffers[next++ % 8];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(buffer, sizeof buffers[0], format, arguments);
  va_end(arguments);
  return buffer;
}

#define SHELL(...) CHECK(system(text(__VA_ARGS__)) == 0)

static int below(int bound) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)(state >> 33) % bound;
}

/* Runs the rest of the block in a child, and waits until that has exited well or been killed. */
static int in_child(void) {
  int status;
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) return 1;
  CHECK(waitpid(child, &status, 0) == child);
  CHECK(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  return 0;
}

/* Observes a draw at each step up to `last`, and saves into `saves` now and then, if given. */
static void fly(cuesim_engine *engine, int last, const char *saves) {
  double now, draw;
  CHECK_OK(cuesim_engine_now(engine, &now));
  for (int step = (int)now + 1; step <= last; step++) {
    CHECK_OK(cuesim_engine_advance_to(engine, step, NULL));
    CHECK_OK(cuesim_random_uniform(engine, CUESIM_DEFAULT_STREAM, 0, 1, 1, &draw));
    CHECK_OK(cuesim_trace_observe(engine, "draw", draw));
    char path[512];
    snprintf(path, sizeof path, "%s/%d.cue", saves ? saves : "", step);
    if (saves && step % INTERVAL == 0) CHECK_OK(cuesim_checkpoint_save(engine, path));
  }
}

static cuesim_engine *streaming_to(const char *path) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(NULL, 5, &engine));
  CHECK_OK(cuesim_trace_stream(engine, path));
  return engine;
}

static cuesim_engine *loaded(const char *path) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_checkpoint_load(path, &engine));
  return engine;
}

static void finish(cuesim_engine *engine, int last, const char *saves) {
  fly(engine, last, saves);
  CHECK_OK(cuesim_trace_flush(engine));
  CHECK_OK(cuesim_engine_free(engine));
}

static void check_unbroken(const char *trace) { SHELL("cmp unbroken.csv '%s'", trace); }

/* The number of records in the files that match. */
static int records_in(const char *pattern) {
  glob_t found;
  int count = 0;
  if (glob(pattern, 0, NULL, &found) != 0) return 0;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    char *rows = read_file(found.gl_pathv[i]);
    for (const char *row = rows; (row = strstr(row, ",draw,")); row++) count++;
    free(rows);
  }
  globfree(&found);
  return count;
}

/* A finished run in the folder `a`. */
static void begin_in_a(void) {
  SHELL("rm -rf a b && mkdir a");
  finish(streaming_to("a/trace.csv"), STEPS, "a");
}

static void restart_in_a_copy_changes_only_the_copy(void) {
  begin_in_a();
  SHELL("cp -r a b");
  finish(loaded("b/1000.cue"), 1200, NULL);
  check_unbroken("a/trace.csv");
  CHECK_INT(records_in("a/*.csv"), STEPS);
  CHECK_INT(records_in("b/trace.csv"), 1200);
  CHECK(records_in("b/trace.cut-1-*.csv") >= STEPS - 1000);
}

static void checkpoint_taken_out_alone_begins_a_copy_of_the_trace(void) {
  begin_in_a();
  SHELL("mkdir b && cp a/1000.cue b && chmod 440 a/trace.csv");
  finish(loaded("b/1000.cue"), STEPS, NULL);
  SHELL("test $(stat -c %%a b/trace.csv) = 640");
  CHECK_INT(records_in("a/*.csv"), STEPS);
  check_unbroken("b/trace.csv");
}

static void checkpoint_moved_within_its_run_goes_on_with_the_trace(void) {
  begin_in_a();
  SHELL("mkdir a/old && mv a/1000.cue a/old");
  finish(loaded("a/old/1000.cue"), 1200, NULL);
  CHECK_INT(records_in("a/trace.csv"), 1200);
  CHECK_INT(records_in("a/old/*.csv"), 0);
}

/* Packed bytes in a file know the trace by its absolute path only, as version 1 does. */
static void pack_into(const char *path, const cuesim_engine *engine) {
  static char bytes[1 << 16];
  int64_t size;
  CHECK_OK(cuesim_checkpoint_pack(engine, bytes, sizeof bytes, &size));
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, (size_t)size, 1, file) == 1 && fclose(file) == 0);
}

static void old_checkpoint_prefers_its_own_trace_to_a_backup_beside_it(void) {
  SHELL("rm -rf a && mkdir -p a/saves");
  cuesim_engine *engine = streaming_to("a/trace.csv");
  fly(engine, 1000, NULL);
  pack_into("a/saves/old.cue", engine);
  finish(engine, STEPS, NULL);
  SHELL("cp a/trace.csv a/saves");
  finish(loaded("a/saves/old.cue"), 1200, NULL);
  check_unbroken("a/saves/trace.csv");
  CHECK_INT(records_in("a/trace.csv"), 1200);
}

static void header_alone_does_not_identify_a_trace(void) {
  const char *checkpoints[] = {"b/saves/old.cue", "b/saves/new.cue"};
  for (int i = 0; i < 2; i++) {
    SHELL("rm -rf a b && mkdir -p a/out b/saves && cp unbroken.csv b/trace.csv");
    cuesim_engine *engine = streaming_to("a/out/trace.csv");
    pack_into("b/saves/old.cue", engine);
    CHECK_OK(cuesim_checkpoint_save(engine, "a/new.cue"));
    finish(engine, 100, NULL);
    SHELL("mv a/new.cue b/saves");
    finish(loaded(checkpoints[i]), 50, NULL);
    check_unbroken("b/trace.csv");
    CHECK_INT(records_in("a/out/trace.csv"), 50);
  }
}

static void checkpoint_at_another_depth_finds_the_trace_of_its_folder(void) {
  const char *changes[] = {"cp -r", "mv"};
  for (int i = 0; i < 2; i++) {
    begin_in_a();
    SHELL("%s a b && mkdir -p b/old/er", changes[i]);
    SHELL("mv b/1000.cue b/old && mv b/500.cue b/old/er");
    finish(loaded("b/old/1000.cue"), 1200, NULL);
    CHECK_INT(records_in("b/trace.csv"), 1200);
    CHECK(chdir("b") == 0);
    finish(loaded("old/er/500.cue"), 700, NULL);
    CHECK(chdir("..") == 0);
    CHECK_INT(records_in("b/trace.csv"), 700);
    CHECK_INT(records_in("b/old/*.csv") + records_in("b/old/er/*.csv"), 0);
    if (i == 0) check_unbroken("a/trace.csv");
  }
}

static void keep_line(int32_t level, const char *line, void *kept) {
  CHECK_INT(level, CUESIM_LOG_WARNING);
  snprintf(kept, 1024, "%s", line);
}

/* What an engine from this checkpoint tells its logger, until the next call. */
static const char *warning_from(const char *checkpoint) {
  static char line[1024];
  cuesim_engine *engine = loaded(checkpoint);
  line[0] = '\0';
  CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_WARNING, keep_line, line));
  CHECK_OK(cuesim_engine_free(engine));
  return line;
}

static void restart_warns_before_it_cuts_a_trace_outside_its_tree(void) {
  SHELL("rm -rf a b c && mkdir -p a/saves a/out c");
  finish(streaming_to("a/out/trace.csv"), STEPS, "a/saves");
  SHELL("cp -rs \"$PWD/a\" b && cp a/saves/1000.cue c && cp a/saves/1000.cue a/out");
  CHECK_TEXT(warning_from("a/saves/1000.cue"), "");
  CHECK_TEXT(warning_from("a/out/1000.cue"), "");
  CHECK_CONTAINS(warning_from("b/saves/1000.cue"), "a/out/trace.csv, which is outside");
  CHECK_CONTAINS(warning_from("c/1000.cue"), "a/out/trace.csv, which is outside");
}

static void early_restart_needs_room_only_for_what_it_keeps(void) {
  begin_in_a();
  if (in_child()) {
    const struct rlimit room = {40000, 40000};
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &room) == 0);
    finish(loaded("a/500.cue"), 600, NULL);
    exit(EXIT_SUCCESS);
  }
  CHECK_INT(records_in("a/trace.csv"), 600);
  check_unbroken("a/trace.cut-1-at-0.csv");
}

static void kill_in_an_early_restart_destroys_nothing(void) {
  for (int syncs = 0; syncs < 3; syncs++) {
    begin_in_a();
    if (in_child()) {
      syncs_to_live = syncs;
      finish(loaded("a/500.cue"), 600, NULL);
      exit(EXIT_SUCCESS);
    }
    finish(loaded("a/2500.cue"), 2600, NULL);
    check_unbroken("a/trace.cut-1-at-0.csv");
    finish(loaded("a/3000.cue"), STEPS, NULL);
    check_unbroken("a/trace.csv");
  }
}

static void checkpoint_is_refused_while_its_past_is_lost(void) {
  int64_t size;
  cuesim_engine *engine = streaming_to("lost.csv");
  fly(engine, 300, NULL);
  CHECK_OK(cuesim_checkpoint_save(engine, "lost.cue"));
  CHECK(unlink("lost.csv") == 0);
  CHECK_FAILS(cuesim_checkpoint_save(engine, "lost.cue"), CUESIM_ERROR_IO, "lost.csv was deleted");
  CHECK_FAILS(cuesim_checkpoint_pack(engine, NULL, 0, &size), CUESIM_ERROR_IO, "was deleted");
  cuesim_engine *restarted = loaded("lost.cue");
  CHECK_FAILS(cuesim_checkpoint_save(restarted, "lost.cue"), CUESIM_ERROR_IO, "lost.csv");
  CHECK_OK(cuesim_engine_free(restarted));
  CHECK_OK(cuesim_trace_stream(engine, "lost.csv"));
  CHECK_OK(cuesim_checkpoint_save(engine, "lost.cue"));
  SHELL("cp lost.csv whole.csv && : > lost.csv");
  CHECK_FAILS(cuesim_checkpoint_save(engine, "lost.cue"), CUESIM_ERROR_IO, "was truncated");
  CHECK_OK(cuesim_engine_free(engine));
  SHELL("mv whole.csv lost.csv");
  finish(loaded("lost.cue"), STEPS, NULL);
  check_unbroken("lost.csv");
}

static void unpacked_engine_is_told_of_the_copy(void) {
  static char bytes[1 << 16];
  cuesim_engine *engine;
  int64_t size;
  begin_in_a();
  CHECK_OK(cuesim_checkpoint_pack(engine = loaded("a/1000.cue"), bytes, sizeof bytes, &size));
  CHECK_OK(cuesim_engine_free(engine));
  SHELL("mv a b");
  CHECK_OK(cuesim_checkpoint_unpack(bytes, size, &engine));
  CHECK_FAILS(cuesim_trace_flush(engine), CUESIM_ERROR_IO, "a/trace.csv");
  CHECK_OK(cuesim_trace_stream(engine, "b/trace.csv"));
  finish(engine, STEPS, NULL);
  check_unbroken("b/trace.csv");
}

static void folder_may_move_in_mid_run_and_have_any_name(void) {
  SHELL("rm -rf b && mkdir 'caf\xe9'");
  cuesim_engine *engine = streaming_to("caf\xe9/trace.csv");
  fly(engine, 700, "caf\xe9");
  CHECK(rename("caf\xe9", "b") == 0);
  CHECK_OK(cuesim_report_write(engine, "b/report.html"));
  finish(engine, 1200, "b");
  finish(loaded("b/1000.cue"), 1300, NULL);
  finish(loaded("b/500.cue"), STEPS, NULL);
  check_unbroken("b/trace.csv");
}

static void damage_in_mid_run_is_an_error(void) {
  cuesim_engine *engine = streaming_to("damaged.csv");
  fly(engine, 300, NULL);
  CHECK(truncate("damaged.csv", 0) == 0);
  CHECK_FAILS(cuesim_trace_flush(engine), CUESIM_ERROR_IO, "damaged.csv was truncated");
  CHECK(unlink("damaged.csv") == 0);
  CHECK_FAILS(cuesim_trace_flush(engine), CUESIM_ERROR_IO, "damaged.csv was deleted");
  CHECK_OK(cuesim_engine_free(engine));
}

static cuesim_engine *unfreed;

static void record_last_words(void) { fly(unfreed, 500, NULL); }

static int32_t exit_at_once(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)engine, (void)event, (void)user;
  exit(EXIT_SUCCESS);
}

static void exit_writes_the_records_that_wait(void) {
  if (in_child()) {
    atexit(record_last_words);
    fly(unfreed = streaming_to("exit.csv"), 499, NULL);
    exit(EXIT_SUCCESS);
  }
  CHECK_INT(records_in("exit.csv"), 500);
  if (in_child()) {
    cuesim_message message = {0};
    fly(unfreed = streaming_to("exit.csv"), 300, NULL);
    CHECK_OK(cuesim_component_add(unfreed, "last", exit_at_once, NULL, &message.target));
    CHECK_OK(cuesim_emit(unfreed, &message, 0, NULL) || cuesim_engine_run(unfreed, NULL));
  }
  CHECK_INT(records_in("exit.csv"), 300);
}

static void forked_child_does_the_stream_no_harm(void) {
  cuesim_engine *engine = streaming_to("parent.csv");
  fly(engine, 100, NULL);
  if (in_child()) exit(cuesim_trace_observe(engine, "the child's", 1));
  if (in_child()) exit(cuesim_engine_free(engine));
  finish(engine, STEPS, NULL);
  check_unbroken("parent.csv");
}

static void exit_does_not_cut_a_trace_for_an_engine_that_never_wrote(void) {
  begin_in_a();
  if (in_child()) {
    fly(unfreed = loaded("a/1000.cue"), 1010, NULL);
    exit(EXIT_SUCCESS);
  }
  check_unbroken("a/trace.csv");
}

static void forked_child_that_writes_owns_the_stream(void) {
  cuesim_engine *engine = unfreed = streaming_to("child.csv");
  fly(engine, 100, NULL);
  if (in_child()) {
    fly(engine, STEPS, NULL);
    exit(EXIT_SUCCESS);
  }
  CHECK_OK(cuesim_engine_free(engine));
  check_unbroken("child.csv");
}

static void killed_saves_leave_nothing_to_pile_up(void) {
  SHELL("rm -rf a && mkdir a");
  for (int save = 0; save <= 5; save++) {
    if (!in_child()) continue;
    cuesim_engine *engine;
    syncs_to_live = save < 5 ? 0 : -1;
    CHECK_OK(cuesim_engine_create(NULL, 0, &engine));
    CHECK_OK(cuesim_checkpoint_save(engine, text("a/%d.cue", save)));
    exit(cuesim_engine_free(engine));
  }
  SHELL("test \"$(ls -A a)\" = 5.cue");
}

/* One life of a program in `folder`, which it names from outside, from inside or through links. */
static void restart(const char *folder, int from, int last) {
  const int way = below(4), is_killed = below(3) == 0, has_second_rank = below(4) == 0;
  const int syncs = below(4) == 0 ? below(6) : -1, in_container = below(2);
  SHELL("ln -sfn %s link && ln -sfn saves/%d.cue %s/latest.cue", folder, from, folder);
  if (!in_child()) return;
  syncs_to_live = syncs;
  is_in_container = in_container;
  if (way == 1) CHECK(chdir(folder) == 0);
  const char *named = way == 1 ? "." : way == 2 ? "link" : folder;
  char checkpoint[64], saves[64];
  snprintf(saves, sizeof saves, "%s/saves", named);
  snprintf(checkpoint, sizeof checkpoint, way == 3 ? "%s/latest.cue" : "%s/saves/%d.cue", named, from);
  cuesim_engine *engine = loaded(checkpoint), *second = has_second_rank ? loaded(checkpoint) : NULL;
  if (second) CHECK_OK(cuesim_trace_detach(second));
  fly(engine, last, saves);
  if (second) {
    fly(second, STEPS, NULL);
    CHECK_OK(cuesim_trace_export(second, way == 1 ? "../second.csv" : "second.csv"));
  }
  if (is_killed) raise(SIGKILL);
  CHECK_OK(cuesim_trace_flush(engine));
  exit(cuesim_engine_free(engine) || cuesim_engine_free(second));
}

static void any_history_of_a_folder_ends_in_the_unbroken_run(void) {
  const char *copies[] = {"cp -a", "cp -rL", "cp -al"};
  char folder[16] = "run0";
  SHELL("mkdir -p run0/saves run0/out");
  finish(streaming_to("run0/out/trace.csv"), INTERVAL, "run0/saves");
  for (int round = 1; round <= ROUNDS; round++) {
    const int change = below(5), is_copied = change < 3;
    char old[16];
    strcpy(old, folder);
    if (change < 4) {
      snprintf(folder, sizeof folder, "run%d", round);
      SHELL("%s %s %s", is_copied ? copies[change] : "mv", old, folder);
    }
    if (is_copied) SHELL("rm -rf before && cp -a %s before", old);
    int from;
    do from = INTERVAL * (1 + below(STEPS / INTERVAL));
    while (access(text("%s/saves/%d.cue", folder, from), F_OK) != 0);
    /* Every run makes the same records, so one that is destroyed shows in their number. */
    const int records = records_in(text("%s/out/*.csv", folder));
    restart(folder, from, from + below(STEPS - from + 1));
    CHECK(records_in(text("%s/out/*.csv", folder)) >= records);
    if (is_copied) SHELL("diff -r before %s && rm -r %s", old, old);
  }
  finish(loaded(text("%s/saves/%d.cue", folder, INTERVAL)), STEPS, NULL);
  check_unbroken(text("%s/out/trace.csv", folder));
  check_unbroken("second.csv");
  CHECK(records_in(text("%s/out/trace.cut-20-*.csv", folder)) > 0);
}

int main(void) {
  finish(streaming_to("unbroken.csv"), STEPS, NULL);
  RUN(restart_in_a_copy_changes_only_the_copy);
  RUN(checkpoint_taken_out_alone_begins_a_copy_of_the_trace);
  RUN(checkpoint_moved_within_its_run_goes_on_with_the_trace);
  RUN(old_checkpoint_prefers_its_own_trace_to_a_backup_beside_it);
  RUN(header_alone_does_not_identify_a_trace);
  RUN(checkpoint_at_another_depth_finds_the_trace_of_its_folder);
  RUN(restart_warns_before_it_cuts_a_trace_outside_its_tree);
  RUN(early_restart_needs_room_only_for_what_it_keeps);
  RUN(kill_in_an_early_restart_destroys_nothing);
  RUN(checkpoint_is_refused_while_its_past_is_lost);
  RUN(unpacked_engine_is_told_of_the_copy);
  RUN(folder_may_move_in_mid_run_and_have_any_name);
  RUN(damage_in_mid_run_is_an_error);
  RUN(exit_writes_the_records_that_wait);
  RUN(forked_child_does_the_stream_no_harm);
  RUN(exit_does_not_cut_a_trace_for_an_engine_that_never_wrote);
  RUN(forked_child_that_writes_owns_the_stream);
  RUN(killed_saves_leave_nothing_to_pile_up);
  RUN(any_history_of_a_folder_ends_in_the_unbroken_run);
  return 0;
}
