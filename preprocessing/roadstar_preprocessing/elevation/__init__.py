"""From files of terrain heights to the height of each point of the roads."""
