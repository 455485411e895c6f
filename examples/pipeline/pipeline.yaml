# Makes a data set, searches for a learning rate, scores the best model on four shards, and sums them up.
name: line
workdir: .
steps:
  prepare:
    run: python3 prepare.py
  search:
    inputs: {/data: prepare}
    run: python3 train.py
    hyperparameters:
      lr: {type: categorical, vals: [0.0001, 0.01, 0.3]}
    searcher: {name: grid, metric: loss}
  shards:
    inputs: {/data: prepare, /model: search}
    array: {count: 4, max_running: 2}
    run: python3 score.py
  report:
    inputs: {/scores: shards, /model: search}
    run: python3 report.py
