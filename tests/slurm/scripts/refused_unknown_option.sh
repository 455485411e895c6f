#!/bin/bash
#SBATCH --gpu-count=2

env
