#!/bin/bash
#SBATCH --nodes=3

env
srun report
