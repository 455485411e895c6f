#!/bin/bash
#SBATCH --job-name=early

# Comments and blank lines do not end the options.
#SBATCH --ntasks=2
set -e
#SBATCH --nodes=4
#SBATCH --job-name=late

env
srun report
