# Stands in for `berth-agent run` in a pod that cannot have the agent, and takes the same arguments.
exec 2>&1
[ "$1" = run ] || { echo 'this pod runs without the agent'; exit 2; }
berth_tool() (PATH=$PATH:/berth/bin && exec "$@")
berth_report() { echo "berth-launcher $1 $(berth_tool date +%s.%N)" >/dev/termination-log; }
berth_end() { echo "berth-launcher end $BERTH_POD_UID"; exit "$1"; }
# Whether another process of this session lives. After the name, its file has its state, and third from that its session.
berth_has_company() {
    for berth_file in /proc/[0-9]*/stat; do
        berth_stat=$(berth_tool cat "$berth_file" 2>&-) && set -- ${berth_stat##*\) } || continue
        [ "$4" = $$ ] && [ "$1" != Z ] && [ "$berth_file" != /proc/$$/stat ] && return
    done
    false
}
berth_stop() {
    trap '' TERM
    berth_report signalled
    kill -s TERM 0
    while berth_has_company; do berth_tool sleep 1; done
    berth_end 143
}
trap berth_stop TERM
echo "berth-launcher start $BERTH_POD_UID"
[ -z "$berth_expected_agent" ] || echo '[berth: this pod runs without the agent, which it could not get from the master]'
[ -z "$BERTH_THREADS" ] || export OMP_NUM_THREADS="${OMP_NUM_THREADS-$BERTH_THREADS}"
[ -z "$BERTH_SECONDS_LEFT" ] || export BERTH_DEADLINE=$(($(berth_tool date +%s) + BERTH_SECONDS_LEFT))
[ -z "$BERTH_OUTPUTS$BERTH_KEEP_SECONDS" ] || echo '[berth: outputs and keep_on_failure have no effect without the agent]'
# Find this rank's role, and keep only its words.
shift
export BERTH_ROLE_RANK="$BERTH_RANK"
while [ "$BERTH_ROLE_RANK" -ge "$2" ]; do BERTH_ROLE_RANK=$((BERTH_ROLE_RANK - $2)) && shift $(($4 + 4)); done
export BERTH_ROLE="$1"
berth_standing=$3 berth_count=$4
shift 4
for berth_word; do shift && { [ $((berth_count -= 1)) -lt 0 ] || set -- "$@" "$berth_word"; }; done
berth_bash=$(command -v bash || command -v /bin/bash) berth_sh=$(command -v /bin/sh || echo /berth/bin/sh)
until [ "$1" = script ] || [ "$1" = argv ]; do export "${1?}" && shift; done
case $1$berth_bash in
    argv*) shift ;;
    script) set -- "$berth_sh" -e -c "$2" run ;;
    *) set -- "$berth_bash" -eo pipefail -c "$2" run ;;
esac
(exec "$@") &
wait $!
berth_code=$?
trap 'berth_end $berth_code' TERM
berth_report exited
# Time for the log to be stored, for the master to reach the other ranks' logs, and for a target's exit to come first.
case $BERTH_REPLICAS/$berth_standing/$berth_code in 1/*) berth_delay=1 ;; */other/[!0]*) berth_delay=8 ;; *) berth_delay=3 ;; esac
berth_tool sleep $berth_delay &
wait $!
berth_end $berth_code
