"""What a command reports, apart from where it is shown: terminal, file or app."""
