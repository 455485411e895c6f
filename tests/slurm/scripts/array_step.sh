#!/bin/bash
#SBATCH --array=1-10:4

env
