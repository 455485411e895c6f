#!/bin/bash
#SBATCH --time=2-03:30

env
