#!/bin/bash
#SBATCH --array=1-4%2
#SBATCH --gres=gpu:1

env
