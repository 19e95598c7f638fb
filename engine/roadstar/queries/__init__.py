"""What can be asked. The library, the command line and both HTTP dialects all validate with these models."""
