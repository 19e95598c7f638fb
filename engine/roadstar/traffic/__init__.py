"""Live speeds and closures: from a list of reports to the costs and shortcuts that queries use."""
