# Reads one path of a checkpoint folder. Arguments: the folder, the path, an offset or `none`, a depth.
# The first line says what it is. A file's bytes or a folder's entries follow.
root=$1 path=$1/$2 offset=$3 depth=$4
watch_input

[ -e "$path" ] || [ -L "$path" ] || finish missing
[ -e "$path" ] || finish outside
[ -f "$path" ] || [ -d "$path" ] || finish other
command exec 4<"$path" || finish denied
opened=/proc/$$/fd/4
leads_into "$opened" "$root" || finish outside

if [ -d "$opened" ]; then
  cd "$opened" || finish denied
  echo folder
  list . -mindepth 1 -maxdepth "$depth" || finish denied//
  finish end//
fi

facts=$(stat -L -c '%s %a %i %Y %y' "$opened")
echo "file $facts"
[ "$offset" != none ] || finish
dd bs=1 skip="$offset" count=0 <&4 2>/dev/null
cat <&4 && [ "$(stat -L -c %s "$opened")" -ge "${facts%% *}" ] || exit 1
finish
