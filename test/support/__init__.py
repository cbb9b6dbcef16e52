"""What the pytest suites share."""
