#!/bin/bash
#SBATCH --nodes=$NODES

env
