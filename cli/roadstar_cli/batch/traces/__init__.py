"""What `match` and `learn` share: from files of traces to a query for each."""
