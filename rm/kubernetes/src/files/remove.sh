# Takes folders off the volume. Arguments: what each one's path begins with, and their names.
stem=$1
shift
watch_input
for name; do
  said=$(rm -rf "$stem$name" 2>&1) || finish "failed ${said##*"$newline"}"
  # An array's folder goes with its last element's.
  case $name in */*) rmdir "$stem${name%/*}" 2>/dev/null ;; esac
done
finish done
