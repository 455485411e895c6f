#!/bin/bash
#SBATCH --job-name=eval
#SBATCH --output=%x-%j.out
#SBATCH --error=%x-%j.err

env
srun report
