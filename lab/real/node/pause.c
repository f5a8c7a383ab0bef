/* The first process of a pod. kubeadm's upgrade also runs `/pause -v`, which must succeed. */
#include <signal.h>
#include <unistd.h>

static void quit(int number) { _exit(0); }

int main(int count, char **arguments) {
  if (count > 1) return 0;
  signal(SIGTERM, quit);
  signal(SIGINT, quit);
  signal(SIGCHLD, SIG_IGN);
  for (;;) pause();
}
