#!/bin/bash
#SBATCH --nodes=2

env
srun -N 3 report
