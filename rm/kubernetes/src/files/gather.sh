# Prints many small files. The input has `FOLDER//PATH` on each line.
# Arguments: the input's length, the start of the folders' paths, a mark, the most bytes of a file.
# For each line come the file's facts and its bytes, or nothing if it cannot be read, and then the mark.
stem=$2 mark=$3 most=$4
paths=$(head -c "$1")
watch_input

set -f
IFS=$newline
opened=/proc/$$/fd/4
for path in $paths; do
  if [ -f "$stem$path" ] && command exec 4<"$stem$path" && leads_into "$opened" "$stem${path%%//*}"; then
    stat -L -c '%s %a %i %Y %y' "$opened" && head -c "$most" <&4
  fi
  printf %s "$mark"
done
finish
