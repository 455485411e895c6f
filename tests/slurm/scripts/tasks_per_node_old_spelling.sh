#!/bin/bash
#SBATCH --nodes=2
#SBATCH --tasks-per-node=2

env
srun --ntasks-per-node=1 report
