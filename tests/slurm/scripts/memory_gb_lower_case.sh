#!/bin/bash
#SBATCH --mem=32gb

env
