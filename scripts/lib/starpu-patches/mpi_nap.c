#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* So that Linux wakes the thread on time, and from version 6.12 on lets it interrupt a worker. */
static void _starpu_mpi_ask_for_prompt_wakes(void) {
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_nanoseconds, deadline, period;
  } wish;
  if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0) == 0 && wish.policy == SCHED_OTHER) {
    wish.slice_nanoseconds = 100000;
    syscall(SYS_sched_setattr, 0, &wish, 0);
  }
  prctl(PR_SET_TIMERSLACK, 1000);
}

/* Ends each turn of the MPI thread's loop, with progress_mutex held. While nothing happens, the thread sleeps for a
   quarter of the time that it has waited, and so needs no core of its own. It never yields: a busy worker would keep
   the core for milliseconds, in the middle of a message. */
static void _starpu_mpi_nap(void) {
  const double spin_microseconds = 50;
  const double longest_nap_microseconds = 250;
  const double longest_idle_turn_microseconds = 10; /* a longer one has copied data */
  static double latest_event, turn_began;
  static int requests_then;
  if (turn_began == 0) _starpu_mpi_ask_for_prompt_wakes();
  const double now = starpu_timing_now();
  if (posted_requests != requests_then || now - turn_began > longest_idle_turn_microseconds ||
      !_starpu_mpi_req_list_empty(&ready_recv_requests) || !_starpu_mpi_req_prio_list_empty(&ready_send_requests)) {
    latest_event = now;
    requests_then = posted_requests;
  }
  if (now - latest_event >= spin_microseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)(1000 * STARPU_MIN((now - latest_event) / 4, longest_nap_microseconds));
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    starpu_pthread_cond_timedwait(&progress_cond, &progress_mutex, &until);
  }
  turn_began = starpu_timing_now();
}
