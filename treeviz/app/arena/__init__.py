"""What the Arena and Play screens ask of the server."""
