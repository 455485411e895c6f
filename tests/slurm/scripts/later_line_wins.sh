#!/bin/bash
#SBATCH --time=10
#SBATCH --job-name=first
#SBATCH --nodes=3
#SBATCH -t 20
#SBATCH -J second
#SBATCH -N 2

env
srun report
