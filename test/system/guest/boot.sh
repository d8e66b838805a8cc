# Starts and ends a user-mode Linux guest. Sourced.

require() {
  [ "$(id -u)" = 0 ] || { echo "$0 needs root." >&2 && exit 2; }
  for program; do
    command -v "$program" >/dev/null || { echo "$0 needs $program: run scripts/system-packages as root." >&2 && exit 2; }
  done
}

# boot ARGUMENT…: sets `guest` to the kernel's process id. The kernel signals its whole process group, so it gets its own.
boot() {
  local last_cpu
  last_cpu=$(taskset -cp $$ | grep -o '[0-9]*$')
  TMPDIR=/dev/shm setsid taskset -c "$last_cpu" "${boot_prefix[@]}" linux.uml "$@" \
    uml_dir="$job" con=null con0=null,fd:1 quiet </dev/null >"$job/console" 2>&1 &
  guest=$!
}

halt() {
  [ -n "${guest:-}" ] || return 0
  kill -KILL -- "-$guest" 2>/dev/null || true
  wait "$guest" 2>/dev/null || true
}
