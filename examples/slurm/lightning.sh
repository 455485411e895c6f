#!/bin/bash
# Lightning saves on the signal, requeues itself, and goes on from there. The image needs pytorch-lightning.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --time=2
#SBATCH --signal=SIGUSR1@60

srun python fit.py
