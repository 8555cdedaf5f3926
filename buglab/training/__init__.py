"""Training on BugLab: a curriculum, dataset export, bulk grading and trainer adapters."""
