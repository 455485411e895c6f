# An all-reduce across two pods. mpirun finds the hosts and reaches them by itself, with no sshd.
# Give it an image with Open MPI and mpi4py: berth run examples/mpi/task.yaml --image IMAGE
name: mpi
workdir: .
launch: leader
replicas: 2
resources: {cpu: 2}
run: mpirun python3 allreduce.py
