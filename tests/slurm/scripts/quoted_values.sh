#!/bin/bash
#SBATCH --job-name="my long run"
#SBATCH --partition='gpu'
#SBATCH --time="10:00"
#SBATCH --constraint="a100&ib"

env
