# Unpacks the input, a tar archive. Arguments: the input's length, the folder.
root=$2
umask 0
unpack() { tar -xof - -C "$root" && echo 0; }
consume "$1" unpack
