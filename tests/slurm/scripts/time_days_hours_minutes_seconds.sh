#!/bin/bash
#SBATCH --time=1-02:03:04

env
