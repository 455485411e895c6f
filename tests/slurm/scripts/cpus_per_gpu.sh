#!/bin/bash
#SBATCH --gpus-per-node=2
#SBATCH --cpus-per-gpu=6

env
srun report
