#!/bin/bash
#SBATCH --time=10:30

env
