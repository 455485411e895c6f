#!/bin/bash
#SBATCH --job-name=my run

env
