#!/bin/bash
#SBATCH --time=90

env
