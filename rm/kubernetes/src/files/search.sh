# Lists what may match a pattern, in many checkpoint folders. The input has the end of a folder's path on each line.
# Arguments: the input's length, the start of those paths, the path to look in, a pattern for the names there, a depth.
stem=$2 within=$3 names=$4 depth=$5
folders=$(head -c "$1")
watch_input

position=-1
for folder in $folders; do
  echo "folder $((position += 1))//"
  if ! cd -P "$stem$folder/$within" 2>/dev/null; then
    [ ! -d "$stem$folder/$within" ] || finish denied//
    continue
  fi
  case $PWD/ in "$stem$folder"/*) ;; *) continue ;; esac
  if [ -z "$names" ]; then
    list . -mindepth 1 -maxdepth $((depth + 1)) || finish denied//
    continue
  fi
  IFS=
  # shellcheck disable=SC2086
  if [ -e "./$names" ]; then set -- "./$names"; else set -- ./$names; fi
  unset IFS
  # The pattern `.*` also gives the folder above, which may hold everybody's files.
  for name; do
    shift
    case $name in ./. | ./..) ;; *) set -- "$@" "$name" ;; esac
  done
  [ -e "$1" ] || [ -L "$1" ] || continue
  list "$@" -maxdepth "$depth" || finish denied//
done
finish end//
