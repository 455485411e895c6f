#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --gres=gpu:a100:2
#SBATCH --signal=SIGUSR1@90
#SBATCH --time=1:00:00

env
srun report
