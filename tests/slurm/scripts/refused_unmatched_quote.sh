#!/bin/bash
#SBATCH --job-name="train

env
