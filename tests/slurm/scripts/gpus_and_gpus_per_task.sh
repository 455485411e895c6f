#!/bin/bash
#SBATCH --gpus=4
#SBATCH --gpus-per-task=2

env
srun report
