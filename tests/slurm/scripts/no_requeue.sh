#!/bin/bash
#SBATCH --no-requeue

env
