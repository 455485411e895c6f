#!/bin/bash
#SBATCH --time=UNLIMITED

env
