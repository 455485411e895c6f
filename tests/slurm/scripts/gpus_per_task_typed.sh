#!/bin/bash
#SBATCH --ntasks=3
#SBATCH --gpus-per-task=a100:2

env
srun report
