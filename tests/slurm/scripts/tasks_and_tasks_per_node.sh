#!/bin/bash
#SBATCH --ntasks=6
#SBATCH --ntasks-per-node=2

env
srun report
