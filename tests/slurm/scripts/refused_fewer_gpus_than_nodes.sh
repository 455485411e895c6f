#!/bin/bash
#SBATCH --nodes=2
#SBATCH --gpus=1

env
