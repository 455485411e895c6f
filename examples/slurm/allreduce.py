"""Sums the numbers of all ranks, whether torchrun or srun has started them."""

import os

import torch
import torch.distributed as dist

rank: int = int(os.environ.get("RANK") or os.environ["SLURM_PROCID"])
size: int = int(os.environ.get("WORLD_SIZE") or os.environ["SLURM_NTASKS"])
dist.init_process_group("gloo", rank=rank, world_size=size)
total = torch.tensor(rank + 1)
dist.all_reduce(total)
if rank == 0:
    print(f"{size} ranks add up to {total.item()}")
dist.destroy_process_group()
