"""What `bot logs` and `bot trace` show: in the terminal, in a spreadsheet and as a page."""
