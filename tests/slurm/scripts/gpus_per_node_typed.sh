#!/bin/bash
#SBATCH --nodes=2
#SBATCH --gpus-per-node=a100:2

env
srun -w node1 -N 1 -n 1 report
