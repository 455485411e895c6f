#!/bin/bash
#SBATCH -N 2 -n 3 --mem=1G
#SBATCH -J many -t 10 --partition gpu

env
srun report
