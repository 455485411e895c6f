#!/bin/bash
#SBATCH --nodes=2
#SBATCH --exclusive

env
srun report
