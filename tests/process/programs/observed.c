// observed NAME: the life of the observer's thread. With NO_SAMPLED_SITE, the same with no reason
// for one.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <perftrack/perftrack.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void* Sleep(void* unused) {
#ifndef NO_SAMPLED_SITE
  PERFTRACK_SAMPLE_SCOPE("s", "sleep");
#endif
  PERFTRACK_TIME_SCOPE("t", "sleep");
  if (usleep(50000) != 0) puts("interrupted");
  return unused;
}

// Runs before the observer has started.
__attribute__((constructor(101))) static void SleepEarly(void) {
  if (getenv("EARLY") != NULL) Sleep(NULL);
}

static int Threads(void) {
  struct stat tasks;
  return stat("/proc/self/task", &tasks) == 0 ? (int)tasks.st_nlink - 2 : -1;
}

int main(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "";
  if (strcmp(name, "fork") == 0 && fork() != 0) return wait(NULL) < 0;
  if (strcmp(name, "outlive-main") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, Sleep, NULL);
    pthread_exit(NULL);
  }
  if (strcmp(name, "signal") == 0) {
    // If the observer took this signal, the process would die of it.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    kill(getpid(), SIGTERM);
  }
  Sleep(NULL);
  printf("%d threads\n", Threads());
  if (strcmp(name, "kill") == 0) {
    PERFTRACK_TIME_SCOPE("t", "last");
    raise(SIGKILL);
  }
  return 0;
}
