#!/bin/bash
#SBATCH -J train
#SBATCH -p gpu
#SBATCH -A vision
#SBATCH -N 2
#SBATCH -n 4
#SBATCH -c 4
#SBATCH -t 30

env
srun report
