"""Reading a table: file → grid of text → header and body → typed columns."""
