#!/bin/bash
#SBATCH --array=0-3
#SBATCH --job-name=sweep
#SBATCH --output=%x_%A_%a.out

env
srun report
