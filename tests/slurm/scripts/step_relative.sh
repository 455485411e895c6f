#!/bin/bash
#SBATCH --nodes=4

env
srun -N 2 -n 2 -r 2 report
