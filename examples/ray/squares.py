"""Waits for every worker, and has them square some numbers."""

import os
import time

import ray

WORKERS: int = len(os.environ["BERTH_HOSTS_WORKER"].split(","))


@ray.remote(num_gpus=1)
def square(number: int) -> int:
    return number * number


ray.init(address="auto")
while len(ray.nodes()) <= WORKERS:
    time.sleep(0.5)
total: int = sum(ray.get([square.remote(number) for number in range(10)]))
print(f"{WORKERS} workers with {ray.cluster_resources()['GPU']:.0f} GPUs add up to {total}")
