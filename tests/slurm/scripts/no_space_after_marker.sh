#!/bin/bash
#SBATCH--ntasks=2
#SBATCH	--time=10
#SBATCH

env
