"""The person: the object that an author of a paper is."""
