"""The experiment, its verdicts, its charts and the report."""
