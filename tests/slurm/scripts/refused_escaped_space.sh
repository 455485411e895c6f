#!/bin/bash
#SBATCH --job-name=two\ words

env
