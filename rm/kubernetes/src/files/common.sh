# Begins each of the scripts beside it. The signal tells the pod that it is in use.
kill -USR1 1
exec 3<&0
newline='
'

# A runtime may drop output that is unread when a process ends, so the master ends a script, by closing its input.
# Call this once the input has been read.
watch_input() { { read -r _ <&3; kill 0; } >/dev/null 2>&1 & }
finish() {
  [ $# = 0 ] || echo "$1"
  wait
  exit
}

# Whether the link in /proc leads into the folder. What was opened is checked, and not its name, which the task
# could change meanwhile.
leads_into() {
  case $(readlink "$1" && echo /) in "$2"/* | "$2$newline/") ;; *) false ;; esac
}

# Takes the arguments of find, and fails if a folder is closed to this user.
# No path holds two slashes in a row. A link's entry goes on with its target and a NUL.
list() {
  format='%f %s %Y %y|%n//'
  find "$@" ! -type l -exec stat -c "$format" {} + 2>/dev/null
  # shellcheck disable=SC2016
  show_links='for link; do stat -c "$0" "$link" && { readlink -n "$link"; printf "\0"; }; done'
  complaints=$(find "$@" -type l -exec sh -c "$show_links" "$format" {} + 2>&1 >&5)
  case $complaints in *denied*) false ;; esac
} 5>&1

# Gives so many bytes of the input to a function, and finishes with `done` or `failed` and its last line.
# All of them are read whatever happens, since the master sends them before it listens.
consume() {
  said=$(head -c "$1" | { "$2" 2>&1; code=$?; cat >/dev/null; exit $code; }) && outcome=done || outcome=failed
  watch_input
  finish "$outcome ${said##*"$newline"}"
}
