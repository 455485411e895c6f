#!/bin/bash
#SBATCH --gpus=a100:4
#SBATCH --nodes=2

env
srun report
