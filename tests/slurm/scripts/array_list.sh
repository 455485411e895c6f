#!/bin/bash
#SBATCH -a 7,2,4-5

env
