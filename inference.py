"""Plays BugLab's tasks with an OpenAI-compatible model. See `python inference.py --help`."""

from buglab.agent.inference import main

if __name__ == "__main__":
    main()
