"""Checks of BugLab's own claims: scripted policies, corpus statistics, a baseline repairer."""
