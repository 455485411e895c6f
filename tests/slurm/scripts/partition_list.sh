#!/bin/bash
#SBATCH --partition=gpu,main

env
