#!/bin/bash
#SBATCH --array=0-8:4%1

env
