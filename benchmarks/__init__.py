"""What the project's figures are measured with. It is not installed: run it from a checkout.

python -m benchmarks --help
"""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
