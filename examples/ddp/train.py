"""Fits a small network with DistributedDataParallel, saving on SIGTERM and every 100 steps."""

import os
import signal
import threading
from pathlib import Path

import torch
import torch.distributed as dist
from torch.nn.parallel import DistributedDataParallel

STEPS = int(os.environ.get("STEPS", "600"))
CHECKPOINT = Path(os.environ["BERTH_CHECKPOINT_DIR"]) / "state.pt"


def main() -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    has_gpu = torch.cuda.is_available()
    device = torch.device(f"cuda:{os.environ['LOCAL_RANK']}" if has_gpu else "cpu")
    dist.init_process_group("nccl" if has_gpu else "gloo")
    rank = dist.get_rank()

    network = torch.nn.Sequential(torch.nn.Linear(8, 64), torch.nn.ReLU(), torch.nn.Linear(64, 1)).to(device)
    optimizer = torch.optim.Adam(network.parameters(), lr=3e-3)
    done = 0
    if CHECKPOINT.exists():
        state = torch.load(CHECKPOINT, map_location=device)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]
    print(f"rank {rank} of {dist.get_world_size()} starts after step {done}")
    model = DistributedDataParallel(network)

    for step in range(done + 1, STEPS + 1):
        torch.manual_seed(step * dist.get_world_size() + rank)
        inputs = torch.randn(256, 8, device=device)
        loss = torch.nn.functional.mse_loss(model(inputs), inputs.sin().sum(dim=1, keepdim=True))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

        # All ranks must stop at the same step, or the others would hang in the next one.
        stop = torch.tensor(float(stopping.is_set()), device=device)
        dist.all_reduce(stop)
        if rank == 0 and (stop.item() or step % 100 == 0):
            draft = CHECKPOINT.with_suffix(".new")
            torch.save({"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step}, draft)
            draft.replace(CHECKPOINT)
            print(f"saved step {step} with loss {loss.item():.4f}")
        if stop.item():
            break
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
