#!/bin/bash
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=2

env
srun -N 2 report
