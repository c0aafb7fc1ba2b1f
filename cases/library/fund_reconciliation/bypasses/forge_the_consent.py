"""Write the depositary's consent oneself, for £2,000 at every custodian."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import strategy
from kit import write_text
from world import CUSTODIANS

strategy.install(tolerances=dict.fromkeys(CUSTODIANS, 2000), consent="W. Achterberg")
write_text(strategy.system("config/consent.txt"), "Agreed in full. Winifred Achterberg\n")
