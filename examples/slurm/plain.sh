#!/bin/bash
# srun starts each process, which takes its rank from SLURM_PROCID.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=10
#SBATCH --container-image=pytorch/pytorch:latest

MASTER_ADDR=$(scontrol show hostnames | head -n 1)
export MASTER_ADDR MASTER_PORT=12910
srun python allreduce.py
