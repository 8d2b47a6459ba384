"""The results of each command, with the fields of its JSON. Times are in seconds."""
