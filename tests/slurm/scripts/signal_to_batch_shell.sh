#!/bin/bash
#SBATCH --signal=B:USR1@300
#SBATCH --time=30
#SBATCH --requeue
#SBATCH --open-mode=append

env
srun report
