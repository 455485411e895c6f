#!/bin/bash
#SBATCH --nodes=2

env
srun -w node1 report
