# The init container, where the master has no agent_image. It asks the master for the agent. Failing that, it
# does what it must by itself, and leaves its first argument, a script, in the agent's place.
trap 'exit 143' TERM
fail() { echo "$1" | tee /dev/termination-log; exit 1; }
get() { timeout "$1" wget -q -Y off -O "$2" --header "Authorization: Bearer $(cat "$BERTH_TOKEN_FILE")" "$BERTH_URL/$3" & wait $!; }
is_due() { [ "$(date +%s)" -ge "$deadline" ] || ! sleep 1; }
deadline=$(($(date +%s) + BERTH_PATIENCE))
cd /berth/bin || exit
cp /bin/busybox . || fail "the pool's helper_image must hold a static /bin/busybox"
for _ in ${BERTH_HAS_AGENT:+first second}; do
    get 10 berth-agent "agent/$(uname -m)" && chmod 755 berth-agent &&
        ./berth-agent 2>&1 | grep -q '^berth-agent runs' && exec ./berth-agent prepare
done
[ -z "$BERTH_SECRETS_OF" ] || fail "its secrets need the agent, which the pod could not get; an admin should set agent_image"
for applet in sh sleep date cat; do ln -s busybox $applet; done
printf '#!/berth/bin/sh\nberth_expected_agent=%s\n%s' "$BERTH_HAS_AGENT" "$1" >berth-agent && chmod 755 berth-agent
if [ -n "$BERTH_WORKDIR" ]; then
    seconds=30
    until get $((seconds *= seconds < 3600 ? 2 : 1)) workdir "api/v1/workdirs/$BERTH_WORKDIR" && echo "${BERTH_WORKDIR#*:}  workdir" | sha256sum -cs; do
        is_due && fail "its workdir could not be fetched from $BERTH_URL; an admin should check the master's pod_url"
    done
    files=/berth/workdir/files
    mkdir $files && { tar -xzof workdir -C $files || tar -xof workdir -C $files; } || fail "its workdir could not be unpacked"
    chmod -R a+rwX $files && rm workdir
fi
name=$MASTER_ADDR.$(grep -o '[^ ]*\.svc\.[^ ]*' /etc/resolv.conf | head -n 1)
until [ -z "$BERTH_REPLICAS" ] || [ -s /berth/pod/rank-0-ended ] || nslookup "$name" | grep -q '^Name:'; do
    is_due && fail "rank 0's name, $name, never resolved; an admin should check the cluster's DNS"
done
exit 0
