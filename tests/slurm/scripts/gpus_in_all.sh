#!/bin/bash
#SBATCH --gpus=4

env
srun report
