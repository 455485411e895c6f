#!/bin/bash
##SBATCH --nodes=4
# SBATCH --time=10
#sbatch --mem=1G
#!SBATCH --cpus-per-task=2
#SBATCH --ntasks=2

env
