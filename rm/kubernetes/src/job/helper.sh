# The init container: brings a static shell, fetches the task's folder and waits for rank 0's name.
set -eu
trap 'exit 143' TERM
fail() {
    echo "$1" | tee /dev/termination-log
    exit "${2:-1}"
}
deadline=$(($(date +%s) + BERTH_PATIENCE))
pause() {
    [ "$(date +%s)" -lt "$deadline" ] || fail "$2" 75
    sleep "$1"
}

cp /bin/busybox /berth/bin/busybox || fail "the pool's helper_image must hold a static /bin/busybox"
ln -sf busybox /berth/bin/sh

if [ -n "$BERTH_WORKDIR" ]; then
    archive=/berth/bin/workdir
    seconds=30
    # Not wget's own -T, which crashes Debian's static busybox. The limit doubles for a slow link.
    fetch() {
        [ "$seconds" -ge 3600 ] || seconds=$((seconds * 2))
        timeout "$seconds" wget -q -Y off -O "$archive" --header "Authorization: Bearer $(cat "$BERTH_TOKEN_FILE")" \
            "$BERTH_URL/api/v1/workdirs/$BERTH_WORKDIR" 2>"$archive.error" &
        wait $! && [ "sha256:$(sha256sum "$archive" | cut -d ' ' -f 1)" = "$BERTH_WORKDIR" ]
    }
    until fetch; do
        pause 2 "its workdir could not be fetched from $BERTH_URL ($(cat "$archive.error")); an admin should check the master's pod_url"
    done
    [ "$(head -c 2 "$archive" | od -An -tx1)" = ' 1f 8b' ] && unzip=z || unzip=''
    mkdir /berth/workdir/files
    tar "-x${unzip}of" "$archive" -C /berth/workdir/files || fail "its workdir could not be unpacked"
    # The task's image may run as another user.
    chmod -R a+rwX /berth/workdir/files
    rm "$archive" "$archive.error"
fi

if [ "$BERTH_REPLICAS" != 1 ]; then
    name=$MASTER_ADDR.$(awk '$1 == "search" { for (i = 2; i <= NF; i++) if ($i ~ /\.svc\./) { print $i; exit } }' /etc/resolv.conf)
    until nslookup "$name" 2>/dev/null | grep -q '^Name:' || [ -s /berth/pod/rank-0-ended ]; do
        pause 0.3 "rank 0's name, $name, never resolved; an admin should check the cluster's DNS"
    done
fi
