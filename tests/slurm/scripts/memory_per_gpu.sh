#!/bin/bash
#SBATCH --gres=gpu:2
#SBATCH --mem-per-gpu=10G

env
srun report
