#!/bin/bash
#SBATCH --ntasks=4

env
srun -n 2 report
