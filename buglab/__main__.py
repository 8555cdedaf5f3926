"""`python -m buglab`."""

from buglab.cli import main

if __name__ == "__main__":
    main()
