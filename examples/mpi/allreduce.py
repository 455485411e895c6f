"""Sums the numbers of all MPI ranks, and counts their hosts."""

from mpi4py import MPI

world = MPI.COMM_WORLD
total: int = world.allreduce(world.rank + 1)
hosts: set[str] = set(world.allgather(MPI.Get_processor_name()))
if world.rank == 0:
    print(f"{world.size} ranks on {len(hosts)} hosts add up to {total}")
