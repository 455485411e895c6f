#!/bin/bash
#SBATCH --job-name=indented
  #SBATCH --nodes=2
	#SBATCH --time=10
   # An indented comment.
#SBATCH --ntasks=3

env
