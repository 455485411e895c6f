#!/bin/bash
#SBATCH --ntasks=4
#SBATCH --ntasks-per-gpu=2

env
srun report
