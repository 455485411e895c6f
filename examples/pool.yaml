# berth pool apply examples/pool.yaml
name: shared
topology: [{name: rack, label: berth.dev/rack}]
teams:
  vision: {guaranteed: {gpus: 4}, weight: 2}
  speech: {guaranteed: {gpus: 2}, limit: {gpus: 6}}
defaults: {image: "berth.local/python:1", time_limit: 24h}
helper_image: berth.local/busybox:1
