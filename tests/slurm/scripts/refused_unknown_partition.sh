#!/bin/bash
#SBATCH --partition=nowhere

env
