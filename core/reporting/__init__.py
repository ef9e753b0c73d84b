"""Results as people see them: cards, charts, tables and the report."""
