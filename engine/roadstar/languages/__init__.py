"""The languages of directions. Each is one Fluent file in this folder, named for its tag."""
