"""Fits a line with Lightning, slowly enough to outlast one run."""

import os
import time

import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader, TensorDataset

EPOCHS = 20
# Only the first run is slow.
STEP_SECONDS = 0 if int(os.environ.get("SLURM_RESTART_COUNT", "0")) else 5


class Line(pl.LightningModule):
    def __init__(self) -> None:
        super().__init__()
        self.layer = torch.nn.Linear(1, 1)

    def on_train_start(self) -> None:
        self.print(f"{type(self.trainer.strategy.cluster_environment).__name__} starts at epoch {self.current_epoch}")

    def training_step(self, batch: list[torch.Tensor]) -> torch.Tensor:
        time.sleep(STEP_SECONDS)
        inputs, targets = batch
        return torch.nn.functional.mse_loss(self.layer(inputs), targets)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.SGD(self.parameters(), lr=0.1)


points = torch.linspace(-1, 1, 16).unsqueeze(1)
trainer = pl.Trainer(
    strategy="ddp",
    devices=1,
    num_nodes=int(os.environ["SLURM_NNODES"]),
    max_epochs=EPOCHS,
    logger=False,
    enable_progress_bar=False,
)
trainer.fit(Line(), DataLoader(TensorDataset(points, 3 * points), batch_size=16))
trainer.print(f"finished {trainer.current_epoch} epochs")
