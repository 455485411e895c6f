#!/bin/bash
#SBATCH --ntasks=2

env
srun -n 3 report
