"""From a file as people save it to rows with known roles."""
