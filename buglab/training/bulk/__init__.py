"""Grading in bulk: a file of replies becomes a file of reports, and pass@k."""
