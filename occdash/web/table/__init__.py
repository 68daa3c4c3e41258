"""An upload's own page: plain HTML from the server, with all its state in the address. assets/table/ keeps it live."""
