"""All that depends on the clock: zones, rules, typical speeds, and the search that heeds them."""
