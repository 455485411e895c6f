#!/bin/bash
#SBATCH --job=short
#SBATCH --part=gpu
#SBATCH --acco=nlp
#SBATCH --ntasks-per-no=2
#SBATCH --cpus-per-t=3
#SBATCH --no-req

env
srun report
