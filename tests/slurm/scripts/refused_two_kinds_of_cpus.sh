#!/bin/bash
#SBATCH --gpus=1
#SBATCH --cpus-per-task=2
#SBATCH --cpus-per-gpu=2

env
