#!/bin/bash
#SBATCH --ntasks=5
#SBATCH --cpus-per-task=8

env
srun -c 8 report
