# A Ray head without GPUs, and two workers with one each. The task ends when the head's program does.
name: ray
image: rayproject/ray:latest
workdir: .
resources: {memory: 3Gi}
roles:
  - name: head
    resources: {gpus: 0, cpu: 0.5}
    run: |
      ray start --head --port 6379 --num-cpus 0 --object-store-memory 100000000 --include-dashboard false
      python squares.py
  - name: worker
    replicas: 2
    resources: {gpus: 1, cpu: 1}
    run: ray start --address "$BERTH_HOSTS_HEAD:6379" --num-cpus 1 --num-gpus 1 --object-store-memory 100000000 --block
success_policy: {targets: [head]}
