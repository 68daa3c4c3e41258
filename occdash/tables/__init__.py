"""From files to tables to problems."""
