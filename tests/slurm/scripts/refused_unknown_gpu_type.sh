#!/bin/bash
#SBATCH --gres=gpu:h100:1

env
