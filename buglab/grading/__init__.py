"""From a reply to a report: extraction, merging, comparison, quality checks and rewards."""

from buglab.grading.grader import grade_problem

__all__ = ["grade_problem"]
