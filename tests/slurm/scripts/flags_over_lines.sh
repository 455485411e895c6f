#!/bin/bash
#SBATCH --job-name=from-line
#SBATCH --nodes=1
#SBATCH --time=10
#SBATCH --mem=4G
#SBATCH --cpus-per-task=2

env
srun report
