#!/bin/bash
#SBATCH --nodes=3
#SBATCH --ntasks=7

env
srun report
