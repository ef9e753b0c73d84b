"""One description and one computation for each measure."""
