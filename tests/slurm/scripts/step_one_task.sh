#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2

env
srun -n 1 report
