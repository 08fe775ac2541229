"""The homepage: the profile of the person whose page it is."""
