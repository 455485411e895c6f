#!/bin/bash
#SBATCH --gres=gpu

env
srun report
