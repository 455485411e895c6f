# Writes the input to a part of one file, and gives the file its name once it is whole.
# Arguments: the input's length, the folder, the path, the start of the part's name, an offset, the file's size,
# its time and its mode.
length=$1 root=$2 path=./$3 offset=$5 size=$6 time=$7 mode=$8
stem=${path%/*}/$4
part=$stem-$size-$time
umask 0

# It fails with the reason on its output, and else prints how much of the file is there.
write() {
  cd "$root" && mkdir -p "${path%/*}" || return
  [ ! -d "$path" ] || { echo 'it is a folder'; return 1; }
  for other in "$stem"-*; do [ "$other" = "$part" ] || rm -f "$other"; done
  # The answer to the last piece may have been lost.
  if [ "$offset" != 0 ] && [ ! -e "$part" ] && [ "$(stat -c '%s %Y' "$path" 2>&-)" = "$size $time" ]; then
    echo "$size"
    return
  fi
  command exec 4<>"$part" || return
  if [ "$offset" -le "$(stat -c %s "$part")" ]; then
    dd bs=1 seek="$offset" count=0 conv=notrunc >&4 2>/dev/null && cat >&4 || return
  fi
  received=$(stat -c %s "$part") || return
  if [ "$received" = "$size" ]; then
    chmod "$mode" "$part" && touch -d "@$time" "$part" && mv -fT "$part" "$path" || return
  fi
  echo "$received"
}

consume "$length" write
