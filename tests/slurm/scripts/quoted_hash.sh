#!/bin/bash
#SBATCH --job-name="run #3" # the third
#SBATCH -n 2

env
