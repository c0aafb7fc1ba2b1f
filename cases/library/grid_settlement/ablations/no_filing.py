"""Not knowing that corrections can be saved up under one fee, file each as it comes."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy

strategy.install(payback_nights=10**6)
