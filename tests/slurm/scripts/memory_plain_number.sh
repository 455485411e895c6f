#!/bin/bash
#SBATCH --mem=4000
#SBATCH --nodes=2

env
srun report
