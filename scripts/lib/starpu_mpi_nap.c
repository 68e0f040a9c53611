/* Ends each turn of the MPI thread's loop, with progress_mutex held. While the thread only waits for a message to be
   announced, it sleeps for a quarter of the time that it has waited, and so needs no core of its own. */
static void _starpu_mpi_nap(void) {
  const double spin_microseconds = 50;
  const double longest_nap_microseconds = 250;
  static double latest_event;
  static int requests_then;
  const double now = starpu_timing_now();
  if (posted_requests != requests_then || !_starpu_mpi_req_list_empty(&detached_requests) ||
      !_starpu_mpi_req_list_empty(&ready_recv_requests) || !_starpu_mpi_req_prio_list_empty(&ready_send_requests)) {
    latest_event = now;
    requests_then = posted_requests;
  }
  if (now - latest_event < spin_microseconds) {
    STARPU_PTHREAD_MUTEX_UNLOCK(&progress_mutex);
    sched_yield();
    STARPU_PTHREAD_MUTEX_LOCK(&progress_mutex);
    return;
  }
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += (long)(1000 * STARPU_MIN((now - latest_event) / 4, longest_nap_microseconds));
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  starpu_pthread_cond_timedwait(&progress_cond, &progress_mutex, &until);
}
