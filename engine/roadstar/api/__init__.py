"""What can be asked, and what comes back. The library, the command line and both HTTP dialects all use these."""
