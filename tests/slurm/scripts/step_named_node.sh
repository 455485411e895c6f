#!/bin/bash
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4

env
srun --nodes=1 --ntasks=1 -w node1 report
