#!/bin/bash
#SBATCH --gres=gpu:a100

env
