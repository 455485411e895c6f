#!/bin/bash
#SBATCH -J=train

env
