#!/bin/bash
#SBATCH --account=Vision_Lab
#SBATCH --mail-type=END,FAIL
#SBATCH --mail-user=someone@example.com

env
