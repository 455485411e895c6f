#!/bin/bash
#SBATCH --mem=0

env
