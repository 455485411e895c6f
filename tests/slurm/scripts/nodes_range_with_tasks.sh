#!/bin/bash
#SBATCH --nodes=1-4
#SBATCH --ntasks=2

env
srun report
