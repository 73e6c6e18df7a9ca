import sys

from milcore.cli import main

if __name__ == "__main__":
    sys.exit(main())
