#!/bin/bash
#SBATCH --gpus=2
#SBATCH --ntasks-per-gpu=2

env
srun report
