#!/bin/bash
#SBATCH -Jtrain
#SBATCH -pgpu
#SBATCH -N2
#SBATCH -n2
#SBATCH -c8
#SBATCH -t1:30:00
#SBATCH -G2

env
srun -c8 report
