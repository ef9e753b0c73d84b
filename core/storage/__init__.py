"""The home folder, the store of computed steps, and files written for users."""
