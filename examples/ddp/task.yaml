# Data-parallel training on two pods. Pause and resume it, and it goes on from its last checkpoint.
name: ddp
image: pytorch/pytorch:latest
workdir: .
run: torchrun train.py
replicas: 2
grace_period: 1m
env: {STEPS: 600}
