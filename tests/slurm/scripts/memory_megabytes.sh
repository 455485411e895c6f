#!/bin/bash
#SBATCH --mem=512M

env
