#!/bin/bash
#SBATCH --job-name train
#SBATCH --partition gpu
#SBATCH --nodes 2
#SBATCH --ntasks-per-node 2
#SBATCH --time 45
#SBATCH --mem 8G

env
srun -N 1 -n 1 report
