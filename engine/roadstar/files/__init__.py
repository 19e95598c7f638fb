"""Reading the tables and geometries of GIS files, for the command line and for preprocessing."""
