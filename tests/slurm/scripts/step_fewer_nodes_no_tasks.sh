#!/bin/bash
#SBATCH --nodes=3

env
srun -N 2 report
