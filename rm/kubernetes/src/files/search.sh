# Lists what may match a pattern, in many checkpoint folders. The input has a task's id on each line.
# Arguments: the input's length, a folder's path less the id, the path to look in, a pattern for the names there, a depth.
stem=$2 within=$3 names=$4 depth=$5
tasks=$(head -c "$1")
watch_input

for task in $tasks; do
  echo "task $task//"
  cd -P "$stem$task/$within" 2>/dev/null || continue
  case $PWD/ in "$stem$task"/*) ;; *) continue ;; esac
  if [ -z "$names" ]; then
    list . -mindepth 1 -maxdepth $((depth + 1)) || finish denied//
    continue
  fi
  IFS=
  # shellcheck disable=SC2086
  if [ -e "./$names" ]; then set -- "./$names"; else set -- ./$names; fi
  unset IFS
  [ -e "$1" ] || [ -L "$1" ] || continue
  list "$@" -maxdepth "$depth" || finish denied//
done
finish end//
