"""The commands: each is a few lines over one function of the API."""
