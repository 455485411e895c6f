#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=3

env
srun --ntasks=2 --ntasks-per-node=1 report
