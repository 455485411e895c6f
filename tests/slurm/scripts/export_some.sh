#!/bin/bash
#SBATCH --export=PATH,SEED=7

env
srun report
