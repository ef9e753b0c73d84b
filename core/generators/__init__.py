"""Everything that writes a text for a user, an item, stars and helpfulness."""
