#!/bin/bash
#SBATCH --export=ALL,SEED=7

env
srun report
