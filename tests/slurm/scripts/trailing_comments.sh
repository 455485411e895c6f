#!/bin/bash
#SBATCH --nodes=2        # two nodes
#SBATCH --time=5# five minutes
#SBATCH --job-name=run#3
#SBATCH --mem=2G  # it's enough --mem=9G

env
srun report
