"""Reading a traffic update as users send it. One is taken whole or not at all."""
