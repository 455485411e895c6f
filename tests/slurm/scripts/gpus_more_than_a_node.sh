#!/bin/bash
#SBATCH --gpus=16

env
srun report
