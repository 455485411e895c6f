#!/bin/bash
#SBATCH --node=2

env
