name: hello
run: |
  echo "Hello from task $BERTH_TASK_ID on $(hostname)"
  python3 -c 'import sys; print("Python", sys.version.split()[0])'
