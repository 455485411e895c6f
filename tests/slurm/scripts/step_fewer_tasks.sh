#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4

env
srun -n 4 report
