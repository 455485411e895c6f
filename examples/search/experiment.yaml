# Finds a learning rate and a width for a small network that tells a ring from its centre.
name: rings
workdir: .
run: python3 train.py
hyperparameters:
  lr: {type: log, base: 10, minval: -5, maxval: 0}
  width: {type: categorical, vals: [2, 8, 16]}
searcher:
  name: adaptive_asha
  metric: loss
  time_metric: epoch
  max_time: 64
  max_trials: 16
  max_concurrent_trials: 4
  seed: 1
