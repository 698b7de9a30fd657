"""Start Mundart from a checkout, as a Hugging Face Space does. Takes `mundart serve`'s options."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "vendor"))

from mundart.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
