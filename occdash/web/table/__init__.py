"""An upload's own page: HTML from the server, with its state in the address. assets/pages/table/ keeps it live."""
