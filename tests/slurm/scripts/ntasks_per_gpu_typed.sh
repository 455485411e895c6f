#!/bin/bash
#SBATCH --gres=gpu:a100:2
#SBATCH --ntasks-per-gpu=1

env
srun report
